# Everything that needs the network. On a cluster, these run where Snakemake does.

FETCHED = WORK / "downloads/{sensor}.json"
IMPORTED = RESULTS / "models/imported/fields"

# Each fetch takes them all, so the sensors go one after the other.
workflow.register_resource("connections", PLAN.connections)


rule search_scenes:
    input:
        # A saved search is never out of date.
        settings=lambda wildcards: ancient(PLAN.settings(f"search_scenes.{wildcards.sensor}")),
    output:
        RESULTS / "scenes/{sensor}-{key}.json",
    log:
        LOGS / "search_scenes/{sensor}-{key}.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "acreage search-scenes {input.settings:q} --out {output:q} 2>&1 | tee {log:q}"


rule fetch_scenes:
    input:
        settings=lambda wildcards: PLAN.settings(f"fetch_scenes.{wildcards.sensor}"),
        search=lambda wildcards: PLAN.saved_search(wildcards.sensor),
    output:
        FETCHED,
    log:
        LOGS / "fetch_scenes/{sensor}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        connections=PLAN.connections,
    params:
        inputs=options,
    shell:
        "acreage fetch-scenes {input.settings:q} {params.inputs:q}"
        " --connections {resources.connections} --out {output:q} 2>&1 | tee {log:q}"


rule fetch_encoder:
    input:
        settings=lambda wildcards: PLAN.settings(f"fetch_encoder.{wildcards.task}"),
    output:
        WORK / "downloads/encoder_{task}.json",
    log:
        LOGS / "fetch_encoder/{task}.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "acreage fetch-encoder {input.settings:q} --out {output:q} 2>&1 | tee {log:q}"


rule fetch:
    input:
        SEARCHES,
        expand(FETCHED, sensor=PLAN.variants("fetch_scenes")),
        expand(rules.fetch_encoder.output, task=PLAN.variants("fetch_encoder")),
        PLAN.when("import_model", IMPORTED),
    localrule: True
