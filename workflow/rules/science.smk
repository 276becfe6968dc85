rule train:
    """One model under one seed. A job that runs out of time resumes from its checkpoint."""
    input:
        session.inputs("train"),
    output:
        **layout.OUTPUTS["train"],
        receipt=layout.receipt(layout.job_id("train")),
    log:
        layout.log(layout.job_id("train")),
    priority: 2
    resources:
        mem_mb=1000,
        runtime=240,
        gpu=session.gpus("train"),
    params:
        **session.params("train"),
    run:
        forking.run(params.job, log[0])


rule evaluate:
    """One experiment under one seed. A timed one takes every core, so that it runs alone."""
    input:
        session.inputs("evaluate"),
    output:
        **layout.OUTPUTS["evaluate"],
        receipt=layout.receipt(layout.job_id("evaluate")),
    log:
        layout.log(layout.job_id("evaluate")),
    priority: 1
    threads: session.ask("evaluate", lambda job: workflow.cores if job.timed else 1)
    resources:
        mem_mb=2000,
        runtime=120,
        gpu=session.gpus("evaluate"),
    params:
        **session.params("evaluate"),
    run:
        forking.run(params.job, log[0])


rule tabulate:
    """An experiment's table over all seeds."""
    input:
        session.inputs("tabulate"),
    output:
        **layout.OUTPUTS["tabulate"],
        receipt=layout.receipt(layout.job_id("tabulate")),
    log:
        layout.log(layout.job_id("tabulate")),
    localrule: True
    resources:
        mem_mb=200,
        runtime=5,
    params:
        **session.params("tabulate"),
    run:
        forking.run(params.job, log[0])
