# snakemake --profile profiles/local --configfile my.yaml
cores: all
printshellcmds: true
