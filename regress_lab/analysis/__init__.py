"""From a dataset to a verdict, predictions and a report. No Streamlit here."""
