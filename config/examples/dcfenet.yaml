# DCFENet on 8-bit Gaofen-2 images with boundary lines. Supply the files under data/.
results: results/dcfenet

region: data/test/images

fields:
  method: dcfenet
  images:
    path: [data/train/images, data/test/images]
  labels:
    boundaries: data/train/boundaries
    max_parcel_ha: 10
    complete: data/train/images
  reference:
    boundaries: data/test/boundaries
    max_parcel_ha: 10
    complete: true
  network: # all false is the baseline of the paper's table 1
    ta_aspp: true
    dual_branch: true
    dual_loss: true
  training:
    epochs: 200
    batch_size: 16
    chip_px: 512
    optimiser: adam
    learning_rate: 0.01
    schedule: constant
    augmentation: flips
