# Scenes to composites.


rule list_scenes:
    input:
        settings=lambda wildcards: PLAN.settings(f"list_scenes.{wildcards.sensor}"),
        simulation=SIMULATION,
    output:
        WORK / "scenes/{sensor}.json",
    log:
        LOGS / "list_scenes/{sensor}.log",
    conda:
        ENVIRONMENT
    shell:
        "acreage list-scenes {input.settings:q} --out {output:q} 2>&1 | tee {log:q}"


rule level_radar:
    input:
        settings=PLAN.settings("level_radar"),
        scenes=WORK / "scenes/radar.json",
    output:
        WORK / "scenes/radar_levelled.json",
    log:
        LOGS / "level_radar.log",
    conda:
        ENVIRONMENT
    shell:
        "acreage level-radar {input.settings:q} --scenes {input.scenes:q} --out {output:q}"
        " 2>&1 | tee {log:q}"


rule composite_optical:
    input:
        settings=PLAN.settings("composite_optical"),
        scenes=WORK / "scenes/optical.json",
    output:
        WORK / "optical/{tile}.tif",
    log:
        LOGS / "composite_optical/{tile}.log",
    conda:
        ENVIRONMENT
    shell:
        "acreage composite-optical {input.settings:q} --scenes {input.scenes:q}"
        " --tile {wildcards.tile} --out {output:q} 2>&1 | tee {log:q}"


rule composite_radar:
    input:
        settings=PLAN.settings("composite_radar"),
        scenes=rules.level_radar.output,
    output:
        WORK / "radar/{tile}.tif",
    log:
        LOGS / "composite_radar/{tile}.log",
    conda:
        ENVIRONMENT
    shell:
        "acreage composite-radar {input.settings:q} --scenes {input.scenes:q}"
        " --tile {wildcards.tile} --out {output:q} 2>&1 | tee {log:q}"
