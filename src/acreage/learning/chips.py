"""Labelled imagery held in memory, and random chips of it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from acreage.arrays import Array
from acreage.errors import InputError
from acreage.grid import Window
from acreage.learning.card import Scaling
from acreage.learning.image import CompositeImage, has_data

UNKNOWN = -1
_BLOCK_PX = 256
_MEMORY_BYTES = 2 * 2**30
_VALIDATION_BLOCKS = 24
_CENTRE_STEP = 7  # one labelled pixel in this many can be a chip's centre


class Truth(NamedTuple):
    targets: Array  # [layer, row, column], from 0 to 1, or UNKNOWN
    validation: Array  # pixels that judge the network and do not teach it


class Block(NamedTuple):
    image: Array
    targets: Array


class Chips:
    def __init__(
        self,
        image: CompositeImage,
        truth: Callable[[Window], Truth],
        labelled: Callable[[Window], bool],
        chip_px: int,
        seed: int,
    ) -> None:
        """Past a memory limit, a random share of the blocks is used, `labelled` ones first."""
        self._chip_px, self._seed = chip_px, seed
        cores = image.region.windows(_BLOCK_PX)
        cores = [cores[i] for i in np.random.default_rng(seed).permutation(len(cores))]
        cores.sort(key=lambda core: not labelled(core))
        self._blocks: list[Block] = []
        self.validation: list[Block] = []
        centres, sums = [], np.zeros((3, image.channels))
        for core in cores:
            if (
                sum(block.image.nbytes + block.targets.nbytes for block in self._blocks)
                > _MEMORY_BYTES
            ):
                break
            window = Window(core.row, core.col, _BLOCK_PX, _BLOCK_PX).padded(chip_px // 2)
            targets, validation = truth(window)
            if (targets == UNKNOWN).all():
                continue
            pixels = image.read(window)
            targets[:, ~has_data(pixels)] = UNKNOWN
            inner = Window(core.row, core.col, _BLOCK_PX, _BLOCK_PX).within(window)
            judged = np.where(validation, targets, UNKNOWN)[inner]
            targets[:, validation] = UNKNOWN
            known = (targets[inner] != UNKNOWN).any(axis=0)
            row, col = (axis[::_CENTRE_STEP] for axis in np.nonzero(known))
            positive = (targets[inner][:, row, col] > 0).any(axis=0)
            centres.append(np.stack([np.full(len(row), len(self._blocks)), row, col, positive], 1))
            values = pixels[inner][:, known].astype(np.float64)
            sums += np.array(
                [np.isfinite(values).sum(1), np.nansum(values, 1), np.nansum(values**2, 1)]
            )
            self._blocks.append(Block(pixels.astype(np.float16), targets))
            if (judged > 0).any() and len(self.validation) < _VALIDATION_BLOCKS:
                self.validation.append(Block(pixels[inner], judged))
        self._centres = np.concatenate([np.empty((0, 4), int), *centres]).astype(np.int32)
        self._positives = self._centres[self._centres[:, 3] == 1]
        if not len(self._positives):
            remedy = "Add parcels, or scenes that show them."
            raise InputError("fields.labels", "no training parcel has clear imagery", remedy)
        count, total, squares = sums
        mean = total / np.maximum(count, 1)
        deviation = np.sqrt((squares / np.maximum(count, 1) - mean**2).clip(1e-8))
        self.scaling = Scaling(mean=mean.tolist(), deviation=deviation.tolist())
        # With too few parcels to spare any, the network is judged on what it learnt from.
        judges = self.validation or [
            Block(b.image[inner], b.targets[inner]) for b in self._blocks[:4]
        ]
        self.validation = [Block(self.scaling.apply(b.image), b.targets) for b in judges]

    def batch(self, step: int, size: int) -> Block:
        """The same for a given step, so that resumed training continues exactly."""
        random = np.random.default_rng([self._seed, step])
        chips = [
            self._chip(random, self._positives if n % 2 else self._centres) for n in range(size)
        ]
        return Block(*(np.stack(arrays).astype(np.float32) for arrays in zip(*chips, strict=True)))

    def _chip(self, random: np.random.Generator, centres: Array) -> Block:
        number, row, col, _ = centres[random.integers(len(centres))]
        cut = np.s_[:, row : row + self._chip_px, col : col + self._chip_px]
        image, targets = (array[cut] for array in self._blocks[number])
        image = self.scaling.apply(image)
        gain, shift = random.normal(0, 0.1, (2, len(image), 1, 1)).astype(np.float32)
        turns, flip = int(random.integers(4)), random.choice([-1, 1])
        arrays = (image * (1 + gain) + shift, targets)
        return Block(*(np.rot90(array, turns, (1, 2))[..., ::flip] for array in arrays))


def dice_score(predict: Callable[[Array], Array], blocks: list[Block]) -> float:
    """The mean over layers of the Dice coefficient, at a threshold of one half."""
    common, total = 0, 0
    for image, targets in blocks:
        predicted, actual = (predict(image) > 0.5) & (targets != UNKNOWN), targets > 0.5
        common += (predicted & actual).sum(axis=(1, 2))
        total += predicted.sum(axis=(1, 2)) + actual.sum(axis=(1, 2))
    return float(np.mean(2 * common / np.maximum(total, 1)))
