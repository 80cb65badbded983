FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgres,s3]" \
    && rm -r /source \
    && useradd --create-home vidjury \
    && install -d -o vidjury -m 700 /data

USER vidjury
ENV VIDJURY_HOME=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["vidjury"]
CMD ["serve", "--host", "0.0.0.0"]
