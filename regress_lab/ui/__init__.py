"""State, caching and shared views: the only Streamlit code outside `pages/`."""
