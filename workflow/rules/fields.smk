# Field polygons, from the user's parcels or from a network.


rule partition_parcels:
    input:
        settings=PLAN.settings("partition_parcels"),
        simulation=SIMULATION,
    output:
        expand(WORK / "parcels/{tile}.parquet", tile=PLAN.tiles),
    log:
        LOGS / "partition_parcels.log",
    conda:
        ENVIRONMENT
    params:
        folder=lambda wildcards: WORK / "parcels",
    shell:
        "acreage partition-parcels {input.settings:q} --out {params.folder:q}" " 2>&1 | tee {log:q}"


rule train_fields:
    input:
        settings=PLAN.settings("train_fields"),
        labels=rules.split_labels.output,
        composites=WORK / "optical/tif.index",
    output:
        directory(RESULTS / "models/{chain}/fields"),
    log:
        LOGS / "train_fields/{chain}.log",
    conda:
        ENVIRONMENT
    threads: 8
    params:
        inputs=options,
        # Not an output, which Snakemake would delete before the rerun that needs it.
        checkpoints=lambda wildcards: WORK / wildcards.chain / "checkpoints",
    shell:
        "acreage train-fields {input.settings:q} {params.inputs:q} --chain {wildcards.chain}"
        " --checkpoints {params.checkpoints:q} --out {output:q} 2>&1 | tee {log:q}"


rule predict_fields:
    input:
        settings=PLAN.settings("predict_fields"),
        model=PLAN.model or rules.train_fields.output,
        composites=WORK / "optical/tif.index",
    output:
        WORK / "{chain}/probabilities/{tile}.tif",
    log:
        LOGS / "predict_fields/{chain}/{tile}.log",
    conda:
        ENVIRONMENT
    params:
        inputs=options,
    shell:
        "acreage predict-fields {input.settings:q} {params.inputs:q} --tile {wildcards.tile}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule find_pieces:
    input:
        settings=PLAN.settings("find_pieces"),
        probabilities=WORK / "{chain}/probabilities/tif.index",
    output:
        raster=WORK / "{chain}/pieces/{tile}.tif",
        table=WORK / "{chain}/pieces/{tile}.npz",
    log:
        LOGS / "find_pieces/{chain}/{tile}.log",
    conda:
        ENVIRONMENT
    params:
        inputs=options,
    shell:
        "acreage find-pieces {input.settings:q} {params.inputs:q} --tile {wildcards.tile}"
        " --out {output.raster:q} 2>&1 | tee {log:q}"


rule stitch_fields:
    input:
        settings=PLAN.settings("stitch_fields"),
        pieces=WORK / "{chain}/pieces/tif.index",
    output:
        WORK / "{chain}/stitched.npz",
    log:
        LOGS / "stitch_fields/{chain}.log",
    conda:
        ENVIRONMENT
    params:
        inputs=options,
    shell:
        "acreage stitch-fields {input.settings:q} {params.inputs:q} --out {output:q}"
        " 2>&1 | tee {log:q}"


rule outline_fields:
    input:
        settings=PLAN.settings("outline_fields"),
        probabilities=WORK / "{chain}/probabilities/tif.index",
        pieces=WORK / "{chain}/pieces/tif.index",
        stitched=rules.stitch_fields.output,
    output:
        WORK / "{chain}/outlines/{tile}.parquet",
    log:
        LOGS / "outline_fields/{chain}/{tile}.log",
    conda:
        ENVIRONMENT
    params:
        inputs=options,
    shell:
        "acreage outline-fields {input.settings:q} {params.inputs:q} --tile {wildcards.tile}"
        " --out {output:q} 2>&1 | tee {log:q}"
