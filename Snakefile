# download -> stream -> train -> evaluate -> tabulate -> figure -> scorecard -> report
#
# A rule is a stage. Its jobs come from config/config.yaml: each entry there depends on the
# entries that it names. Try `snakemake -c2 faces`, or `snakemake -c2 --config preset=quick`.

from gatedrbm.pipeline import forking, layout
from gatedrbm.session import Session

session = Session(workflow)


workdir: session.folder


wildcard_constraints:
    **layout.WILDCARDS,


rule all:
    input:
        session.files_of("all"),


# The other targets: groups such as `faces`, and single entries such as `models.faces`.
for target in set(session.targets) - {"all"}:

    rule:
        name:
            target
        input:
            session.files_of(target),


include: "workflow/rules/data.smk"
include: "workflow/rules/science.smk"
include: "workflow/rules/results.smk"


onstart:
    session.start()
