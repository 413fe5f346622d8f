# Three networks compared on LoveDA's forest class. That is TREE COVER: the set has no shelterbelts.
results: results/loveda

comparison:
  subject: tree cover
  chips:
    images: ../shared/data/loveda-rural/images
    masks: ../shared/data/loveda-rural/masks
    values: [6]
    unknown: [0]
  models: # narrow, to suit two cores
    unet: { method: unet, network: { width: 8 } }
    attention_unet: { method: attention_unet, network: { width: 4 } }
    resunet: { method: resunet, network: { width: 4 } }
  test_share: 0.25
  training: { steps: 300, chip_px: 64, learning_rate: 0.003 }
