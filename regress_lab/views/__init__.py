"""What each screen holds for a link: controls and live figures, with no Streamlit in them."""
