# `kind` is a module of gatedrbm.figures. A figure that shows one model shows the first seed's.

fig1_diagrams:
  kind: diagram
  target: figures
  caption: >-
    Figure 1. The unfactored model has a weight for every input, output and mapping unit. The
    mapping units blend linear maps from x to y (left), or, equally, the input sets the weights of
    an ordinary RBM (middle). A factor (right) multiplies the responses of three filters instead.

fig2_filters:
  kind: filters
  target: filters
  models: [shift, rotation, scale]
  caption: >-
    Figure 2. The strongest filters learned from random dots, with zero at mid-grey. Look for
    gratings under shifts, circular and spiral harmonics under rotations, and concentric arcs under
    scalings. Each output filter should be a displaced copy of the input filter in the same place.

fig3_speed:
  kind: race
  target: speed
  experiment: speed
  caption: >-
    Figure 3. Both models learn shifts from the same pairs at the same rate, alone on one core. A dot
    marks where a model reached the goal, and a cross where it was cut off. Look for the gap
    between the curves to widen with the patch.

fig4_analogy:
  kind: analogy
  target: analogy
  experiment: analogy
  caption: >-
    Figure 4. The model infers a rotation from the top bar and one below it (left column), and applies
    it to the images of the top row. It was trained on dots alone. Every row should turn as its bar does.

fig5_video:
  kind: tuning
  target: video
  model: video
  experiment: motion
  caption: >-
    Figure 5. Left: the 64 largest filter pairs of the model `video`; look for gratings that span the
    patch and differ between the sides only in phase. Right: mean activity against direction of
    motion for each second-level unit of the dot model. A single lobe is a tuned unit.

fig6_transparency:
  kind: percepts
  target: motion
  experiment: motion
  separations: [30, 45, 60, 90, 120, 180]
  caption: >-
    Figure 6. Perceived direction (bars, with 95% intervals over seeds) for two overlaid dot patterns
    that move as the two lines show. Close directions should merge into one mode, and distant ones give two.

repulsion:
  kind: repulsion
  target: motion
  experiment: motion
  caption: >-
    Motion repulsion, with 95% intervals over seeds. Just beyond merging, look for the blue curve to
    rise above both zero and the control, in which the two motions cannot interact.

more_filters:
  kind: filters
  target: filters
  models: [affine, kernel, split]
  rows: 4
  caption: >-
    Filters for affine maps, random kernels and split screens. Kernels should give gratings, as shifts
    do, and a split-screen filter should be blank in one half.

size_filters:
  kind: filters
  target: filters
  models: [shift8, shift24, shift40]
  rows: 3
  caption: Filters for shifts at other sizes. They should be gratings at each.

video_filters:
  kind: filters
  target: video
  models: [video_gaussian, video_metric]
  rows: 4
  caption: >-
    The other two video models: with Gaussian outputs on grey patches, and the one whose metric is used
    on MNIST. The second is tuned for its metric, not for the look of its filters.

error_against_k:
  kind: neighbours
  target: figures
  experiments: [faces, usps_metric, mnist, mnist_shifted, mnist_grey, mnist_warps]
  caption: >-
    Test error against the number of neighbours, with 95% intervals over seeds. What learning is worth
    is the distance from the blue curve to the hand-built ones. No k is chosen from these curves.

learning_curves:
  kind: learning
  target: filters
  models: [shift, rotation, scale, affine, kernel, split]
  caption: >-
    Validation error during training. A healthy run may rest on a plateau before it falls. It levels off
    above zero where there are too few factors to rebuild every pixel.

stream_previews:
  kind: streams
  target: figures
  streams: [shift, rotation, scale, affine, kernel, split, motion, faces, warps16, warps28, video, video_grey]
  caption: What the models learn from. Each input is above its output.
