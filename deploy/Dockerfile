# Build from the repository's root: docker build --file deploy/Dockerfile .
FROM python:3.11-slim

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt

COPY . .
ENV REGRESS_LAB_DATA=/samples
# Downloads are saved for their owner alone, and the app runs as someone else.
RUN python -c "from regress_lab.cli import main; main()" samples --download \
    && chmod -R a+rX /samples /app \
    && useradd --uid 10001 --create-home lab
USER 10001

ENV STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_HEADLESS=true
EXPOSE 8501
# Docker hands a campus proxy to every container, and the check must not go through it.
HEALTHCHECK --interval=10s --timeout=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8501/_stcore/health')"]
CMD ["streamlit", "run", "app.py"]
