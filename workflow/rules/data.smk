rule download:
    """A verified copy of a data set. Local, since cluster nodes often have no network."""
    output:
        folder=directory(layout.OUTPUTS["download"]["folder"]),
        receipt=layout.receipt(layout.job_id("download")),
    log:
        layout.log(layout.job_id("download")),
    priority: 4
    localrule: True
    resources:
        mem_mb=500,
        runtime=30,
    params:
        **session.params("download"),
    run:
        forking.run(params.job, log[0])


rule stream:
    """A stream's specification, held-out pairs and preview."""
    input:
        session.inputs("stream"),
    output:
        **layout.OUTPUTS["stream"],
        receipt=layout.receipt(layout.job_id("stream")),
    log:
        layout.log(layout.job_id("stream")),
    priority: 3
    resources:
        mem_mb=1500,
        runtime=20,
    params:
        **session.params("stream"),
    run:
        forking.run(params.job, log[0])
