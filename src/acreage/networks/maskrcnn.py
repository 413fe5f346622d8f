"""Mask R-CNN, from torchvision, with the anchors of the Lower Saxony study.

Its instances are drawn as extent and boundary, so that they are blended across windows and
stitched as any other network's output is.
"""

from collections import OrderedDict

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.models import detection
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.ops import FeaturePyramidNetwork, masks_to_boxes
from torchvision.ops.feature_pyramid_network import LastLevelMaxPool

from acreage.config.network import NetworkShape
from acreage.networks.base import Network, Targets
from acreage.networks.encoders import timm_encoder

ANCHOR_SIZES = (8, 16, 32, 64, 128)
ANCHOR_RATIOS = (0.1, 0.5, 1, 2, 4)
_MOST_INSTANCES = 554
_LEAST_SCORE = 0.5
_PIXELS_A_PROPOSAL = 128  # 512 in the study's 256 px tile, and fewer in a smaller chip


class Backbone(nn.Module):
    def __init__(self, channels: int, shape: NetworkShape) -> None:
        super().__init__()
        self.encoder = timm_encoder(shape.encoder or "resnet101", channels, shape.pretrained)
        self.out_channels = 8 * shape.width
        widths = self.encoder.feature_info.channels()[1:]
        self.pyramid = FeaturePyramidNetwork(widths, self.out_channels, LastLevelMaxPool())

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        levels = OrderedDict((str(n), x) for n, x in enumerate(self.encoder(images)[1:]))
        features: dict[str, Tensor] = self.pyramid(levels)
        return features


class MaskRCNN(Network):
    pools_globally = True  # its counts of proposals and detections are per window
    exportable = False

    def __init__(self, channels: int, shape: NetworkShape) -> None:
        super().__init__()
        backbone = Backbone(channels, shape)
        width = backbone.out_channels
        self.body = detection.MaskRCNN(
            backbone,
            image_mean=[0.0] * channels,
            image_std=[1.0] * channels,
            rpn_anchor_generator=AnchorGenerator(
                [(size,) for size in ANCHOR_SIZES], [ANCHOR_RATIOS] * 5
            ),
            box_head=detection.faster_rcnn.TwoMLPHead(width * 7**2, 4 * width),
            box_predictor=detection.faster_rcnn.FastRCNNPredictor(4 * width, 2),
            box_score_thresh=_LEAST_SCORE,
            box_detections_per_img=_MOST_INSTANCES,
            mask_head=detection.mask_rcnn.MaskRCNNHeads(width, (width,) * 4, 1),
            mask_predictor=detection.mask_rcnn.MaskRCNNPredictor(width, width, 2),
        )

    def _fit_to(self, images: Tensor) -> None:
        side = images.shape[-1]
        self.body.transform.min_size, self.body.transform.max_size = (side,), side  # no resizing
        self.body.roi_heads.fg_bg_sampler.batch_size_per_image = min(
            side**2 // _PIXELS_A_PROPOSAL, 512
        )

    def forward(self, images: Tensor) -> Tensor:
        self._fit_to(images)
        return torch.stack(
            [_drawn(found["masks"], found["scores"]) for found in self.body(list(images))]
        )

    def loss(self, images: Tensor, targets: Targets, progress: float) -> Tensor:
        """Its losses cannot skip pixels, so land without labels is blanked in the image instead."""
        self._fit_to(images)
        instances = []
        for numbers in targets["instance"]:
            masks = numbers == numbers[numbers > 0].unique()[:_MOST_INSTANCES, None, None]
            boxes = masks_to_boxes(masks) + torch.tensor([0, 0, 1, 1], device=images.device)
            ones = torch.ones(len(masks), dtype=torch.long, device=images.device)
            instances.append({"masks": masks.byte(), "boxes": boxes, "labels": ones})
        terms = self.body(list(images * (targets["extent"] >= 0)), instances)
        return torch.stack(list(terms.values())).sum()


def _drawn(masks: Tensor, scores: Tensor) -> Tensor:
    """Extent and boundary from [instance, 1, row, column]. The surest instance takes a pixel."""
    nothing = masks.new_zeros(1, *masks.shape[1:])
    owner = torch.cat([nothing, (masks > 0.5) * scores[:, None, None, None]]).argmax(0).float()
    rim = (F.max_pool2d(owner, 3, 1, 1) != -F.max_pool2d(-owner, 3, 1, 1)) & (owner > 0)
    return torch.cat([torch.cat([nothing, masks]).amax(0), rim.float()])
