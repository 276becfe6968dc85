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
    Figure 5. Left: the 64 largest filter pairs of the first video model; look for gratings that span the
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

rbm_convergence:
  kind: curves
  target: lecture
  experiment: rbm_small
  panels:
    - { measure: total_variation, x: length, log: xy, xlabel: Gibbs steps, ylabel: total variation distance,
        labels: { gibbs: Gibbs samples }, levels: { direct: as many exact samples } }
    - { measure: gradient_error, x: length, log: xy, xlabel: k, ylabel: distance from the exact gradient (%),
        labels: { cd: CD-k } }
    - { measure: log_likelihood, x: step, xlabel: updates, ylabel: exact log-likelihood (nats),
        labels: { exact: exact gradient, pcd: persistent CD, cd: CD-1 }, levels: { best: best possible } }
  caption: >-
    An RBM of 3 × 3 bars and stripes, known exactly. With longer chains, the samples (left) and the CD-k
    gradient (middle) should approach the truth until only sampling noise is left. Right: three ways to train it.

rbm_ais:
  kind: curves
  target: lecture
  experiment: rbm_digits
  panels:
    - { measure: ais_gap, x: temperatures, log: xy, xlabel: temperatures, ylabel: nats, each_seed: true,
        labels: { measured: distance from the exact log Z, estimated: standard error that AIS reports } }
  caption: >-
    Annealed importance sampling on a trained RBM with 20 hidden units, a line a seed. The true error should
    fall with more temperatures. With too few, the reported error is too hopeful.

rbm_digits:
  kind: rbm_digits
  target: lecture
  experiment: rbm_digits
  caption: A plain RBM of binarised digits. Samples should look like digits, and rebuilding should remove the noise.

heated_rod:
  kind: curves
  target: lecture
  experiment: lu
  panels:
    - { measure: temperature, behind: closed_form, x: x, xlabel: position on the rod, ylabel: temperature }
    - { measure: error, x: points, log: xy, xlabel: points, ylabel: largest error }
    - { measure: seconds, x: points, log: xy, xlabel: points, ylabel: seconds for ten sources,
        labels: { once: factor once, each time: factor each time } }
  caption: >-
    The heated rod. Fifteen points already lie on the closed forms (left). Ten times the points should give a
    hundredth of the error (middle), in ten times the time (right).

diffusion_filters:
  kind: filters
  target: lecture
  models: [diffusion]
  rows: 4
  caption: Filters for heat diffusion. If they were the Laplacian's eigenvectors, they would be regular chequers.

long_chains:
  kind: bars
  target: extensions
  experiments: [long_chains]
  panels:
    log p(y | x), nats:
      { default: long_chains/log_likelihood/mean_field, CD-1: long_chains/log_likelihood/cd1,
        CD-5: long_chains/log_likelihood/cd5, CD-25: long_chains/log_likelihood/cd25 }
    variance unexplained (%):
      { default: long_chains/unexplained/mean_field, CD-1: long_chains/unexplained/cd1,
        CD-5: long_chains/unexplained/cd5, CD-25: long_chains/unexplained/cd25 }
  caption: >-
    Longer Gibbs chains at equal training time, on validation shifts. The default is CD-1 with mean-field outputs;
    the others sample them. A dot is a seed.

autoencoder:
  kind: bars
  target: extensions
  experiments: [autoencoder, faces_cd, faces_autoencoder, mnist_autoencoder]
  panels:
    shifts, seconds to the goal:
      { CD-1: autoencoder/seconds_to_goal/cd1, autoencoder: autoencoder/seconds_to_goal/autoencoder }
    faces, validation error (%):
      { CD-1: faces_cd/validation_error/model, autoencoder: faces_autoencoder/validation_error/model }
    MNIST, validation error (%):
      { CD-1: mnist_autoencoder/validation_error/video_metric, autoencoder: mnist_autoencoder/validation_error/model }
  caption: The gated autoencoder against CD-1, with all other settings the same. Lower is better in each panel.

static_filters:
  kind: filters
  target: extensions
  models: [video16, video16_static]
  rows: 4
  caption: Video filters without second-order biases (top) and with them. If they helped, the gratings would be cleaner.

static_biases:
  kind: bars
  target: extensions
  experiments: [static]
  panels:
    energy in one grating (%): { without: static/video16.fourier/model, with: static/video16_static.fourier/model }
    validation variance unexplained (%):
      { without: static/video16.validation_unexplained/model, with: static/video16_static.validation_unexplained/model }
  caption: The same two models, measured.

sparsity:
  kind: bars
  target: extensions
  experiments: [sparsity]
  panels:
    mapping units on for a motion (%): { plain: sparsity/shift.active/model, sparse: sparsity/shift_sparse.active/model }
    filter energy in one quarter (%): { plain: sparsity/shift.locality/model, sparse: sparsity/shift_sparse.locality/model }
    validation variance unexplained (%):
      { plain: sparsity/shift.validation_unexplained/model, sparse: sparsity/shift_sparse.validation_unexplained/model }
  caption: A sparsity target on the mapping units, for shifts. A filter that spans the patch has 25% in any quarter.

motion_fields:
  kind: fields
  target: extensions
  experiment: fields
  caption: >-
    Motion fields from the convolutional model. Hue is direction, saturation is speed, and black is "cannot tell".
    Only the last row, two overlaid dot fields, should have a second motion throughout.
