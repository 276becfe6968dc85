"""One module a Snakemake rule: files in, files out."""
