rule figure:
    """One figure, as PNG and PDF."""
    input:
        session.inputs("figure"),
    output:
        **layout.OUTPUTS["figure"],
        receipt=layout.receipt(layout.job_id("figure")),
    log:
        layout.log(layout.job_id("figure")),
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        **session.params("figure"),
    run:
        forking.run(params.job, log[0])


rule scorecard:
    """A verdict on each claim, from the results that are up to date."""
    input:
        session.inputs("scorecard"),
    output:
        **layout.OUTPUTS["scorecard"],
        receipt=layout.receipt(layout.job_id("scorecard")),
    log:
        layout.log(layout.job_id("scorecard")),
    localrule: True
    resources:
        mem_mb=500,
        runtime=5,
    params:
        **session.params("scorecard"),
    run:
        forking.run(params.job, log[0])


rule report:
    """One self-contained page."""
    input:
        session.inputs("report"),
    output:
        **layout.OUTPUTS["report"],
        receipt=layout.receipt(layout.job_id("report")),
    log:
        layout.log(layout.job_id("report")),
    localrule: True
    resources:
        mem_mb=500,
        runtime=5,
    params:
        **session.params("report"),
    run:
        forking.run(params.job, log[0])
