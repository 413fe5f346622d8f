# Scenes to composites.

# An input of every rule that reads scenes, so that deleted downloads are fetched again.
DOWNLOADS = {
    sensor: PLAN.when(f"fetch_scenes.{sensor}", expand(FETCHED, sensor=sensor))
    for sensor in ("optical", "radar")
}


rule list_scenes:
    input:
        settings=lambda wildcards: PLAN.settings(f"list_scenes.{wildcards.sensor}"),
        simulation=SIMULATION,
        fetched=lambda wildcards: DOWNLOADS[wildcards.sensor],
    output:
        WORK / "scenes/{sensor}.json",
    log:
        LOGS / "list_scenes/{sensor}.log",
    conda:
        ENVIRONMENT
    params:
        fetched=lambda wildcards, input: [f"--fetched={file}" for file in input.fetched],
    shell:
        "acreage list-scenes {input.settings:q} {params.fetched:q} --out {output:q}"
        " 2>&1 | tee {log:q}"


rule level_radar:
    input:
        settings=PLAN.settings("level_radar"),
        scenes=WORK / "scenes/radar.json",
        downloads=DOWNLOADS["radar"],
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
        downloads=DOWNLOADS["optical"],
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
        downloads=DOWNLOADS["radar"],
    output:
        WORK / "radar/{tile}.tif",
    log:
        LOGS / "composite_radar/{tile}.log",
    conda:
        ENVIRONMENT
    shell:
        "acreage composite-radar {input.settings:q} --scenes {input.scenes:q}"
        " --tile {wildcards.tile} --out {output:q} 2>&1 | tee {log:q}"
