# Untested: this file has not been built. docs/hosting.md has the steps.
FROM python:3.12-slim
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY bot bot
COPY rules rules
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --system --create-home adjutant && install -d -o adjutant /data
USER adjutant
WORKDIR /data
ENV ADJUTANT_DATABASE=/data/adjutant.db
VOLUME /data
CMD ["adjutant", "run"]
