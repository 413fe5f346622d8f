# The assessment, and the files that users open.

LAYOUTS = expand(rules.lay_out_mosaic.output, window=PLAN.mosaics)
BELTS = PLAN.when("measure_belts", rules.measure_belts.output)
FINAL_FIELDS = (WORK / "final/votes" if PLAN.has("vote") else OUTLINES) / "parquet.index"


rule assess:
    input:
        settings=PLAN.settings("assess"),
        labels=PLAN.when("split_labels", rules.split_labels.output),
        scenes=expand(rules.list_scenes.output, sensor=PLAN.sensors),
        composites=COMPOSITES,
        belts=BELTS,
        belt_model=PLAN.when("train_belts", rules.train_belts.output),
        layouts=LAYOUTS,
        forests=PLAN.when("train_forest", expand(rules.train_forest.output, chain=PLAN.chains)),
        classes=PLAN.when("classify", expand(WORK / "{chain}/classes/tif.index", chain=PLAN.chains)),
        votes=PLAN.when("vote", expand(WORK / "{chain}/votes/parquet.index", chain=PLAN.chains)),
        outlines=expand(OUTLINES / "parquet.index", chain=PLAN.chains) if PLAN.has_fields else [],
    output:
        RESULTS / "accuracy.json",
    log:
        LOGS / "assess.log",
    conda:
        ENVIRONMENT
    params:
        inputs=options,
    shell:
        "acreage assess {input.settings:q} {params.inputs:q} --out {output:q} 2>&1 | tee {log:q}"


rule write_pixel_raster:
    input:
        settings=PLAN.settings("write_rasters"),
        classes=WORK / "final/classes/tif.index",
    output:
        crops=RESULTS / "crops_pixel.tif",
        confidence=RESULTS / "crops_confidence.tif",
    log:
        LOGS / "write_pixel_raster.log",
    conda:
        ENVIRONMENT
    params:
        inputs=options,
    shell:
        "acreage write-rasters {input.settings:q} {params.inputs:q} --out {output.crops:q}"
        " --confidence {output.confidence:q} 2>&1 | tee {log:q}"


rule write_voted_raster:
    input:
        settings=PLAN.settings("write_rasters"),
        classes=WORK / "final/classes/tif.index",
        votes=WORK / "final/votes/parquet.index",
    output:
        RESULTS / "crops_voted.tif",
    log:
        LOGS / "write_voted_raster.log",
    conda:
        ENVIRONMENT
    params:
        inputs=options,
    shell:
        "acreage write-rasters {input.settings:q} {params.inputs:q} --out {output:q}"
        " 2>&1 | tee {log:q}"


rule write_map:
    input:
        settings=PLAN.settings("write_map"),
        accuracy=rules.assess.output,
        belts=BELTS,
        layouts=LAYOUTS,
        fields=expand(FINAL_FIELDS, chain="final") if PLAN.has_fields else [],
    output:
        RESULTS / "map.gpkg",
    log:
        LOGS / "write_map.log",
    conda:
        ENVIRONMENT
    params:
        inputs=options,
    shell:
        "acreage write-map {input.settings:q} {params.inputs:q} --out {output:q}"
        " 2>&1 | tee {log:q}"
