# Every setting of the default preset. docs/settings.md explains each key.
#
# Change one for a run with `--set models.faces.n_steps=2000`, or several with `--config FILE`.
# An entry depends on the entries that it names, and `null` removes one.
# The values were chosen on validation data only.

seeds: [0, 1, 2]
device: auto # cpu, gpu, or auto for a GPU if one is usable
comparable: true # false marks every verdict "not comparable"

# Your own video, pairs or labelled images; docs/own-data.md shows how.
datasets: {}

# Endless, seeded pairs of images. Keys beyond the pattern's are options of the family.
streams:
  shift: { family: shift, shape: [13, 13], density: 0.1, max_shift: 3 }
  rotation: { family: rotation, shape: [16, 16], density: 0.1, max_angle: 90 }
  scale: { family: scale, shape: [16, 16], density: 0.1, max_zoom: 0.5 }
  affine: { family: affine, shape: [16, 16], density: 0.1, max_strain: 0.25, max_shift: 2 }
  kernel: { family: kernel, shape: [13, 13], density: 0.1 }
  split: { family: split, shape: [16, 16], density: 0.1, max_shift: 2 }
  shift8: { family: shift, shape: [8, 8], density: 0.1, max_shift: 3 }
  shift24: { family: shift, shape: [24, 24], density: 0.1, max_shift: 4, held_out: 300 }
  shift40: { family: shift, shape: [40, 40], density: 0.1, max_shift: 5, held_out: 300 }
  diffusion: { family: diffusion, shape: [8, 8], density: 0.1 }
  shift_small: { family: shift, shape: [8, 8], density: 0.1, max_shift: 2, held_out: 300 }
  motion: { family: shift, shape: [13, 13], density: 0.1, max_shift: 3, subpixel: true }

  # Blobs have the low frequencies that faces and digits are made of, and dots lack.
  faces: { pattern: blobs, family: rotation, shape: [32, 32], blur: 2, max_angle: 90 }
  warps16: &warps
    pattern: blobs
    family: elastic
    shape: [16, 16]
    density: 0.31
    blur: 1.2
    steepness: 2.5
    swell_sd: 0.3
  warps28:
    <<: *warps
    shape: [28, 28]
    density: 0.25
    blur: 1.1
    steepness: 4
    shift_sd: 0.8
    bend_sd: 0.7
    bend_length: 4
  motion28: { pattern: blobs, family: shift, shape: [28, 28], blur: 1, max_shift: 2, subpixel: true }

  # Frames are shrunk, band-passed (a fine blur less a coarse one) and cut at a level.
  video: &video
    pattern: video
    clips: [parking_lot, river]
    shape: [28, 28]
    downscale: 1.5
    fine: 0.6
    coarse: 5
    max_gap: 2
  video_grey: { <<: *video, binarise: false }
  video_adjacent: { <<: *video, downscale: 2, fine: 0.3, coarse: 2.5, level: 0.4, max_gap: 1 }
  video16: { <<: *video, shape: [16, 16], downscale: 2 }

# Factored models, each trained once a seed. What is not set here comes from the fast recipe:
# 200 factors, 100 mappings, 8000 updates of 100 pairs, Adam, centred, mean-field CD-1.
models:
  shift: { stream: shift, n_factors: 300, n_steps: 6000 }
  rotation: { stream: rotation, n_factors: 300, n_steps: 6000, weight_decay: 0.001 }
  scale: { stream: scale, n_steps: 5000, weight_decay: 0.001 }
  affine: { stream: affine, n_factors: 100, optimiser: sgd, learning_rate: 0.04, weight_decay: 0.001 }
  kernel: { stream: kernel, n_steps: 5000 }
  split: { stream: split, n_steps: 6000, weight_decay: 0.0005 }
  shift8: { stream: shift8, n_factors: 100, n_steps: 5000 }
  # At large sizes, few factors and SGD from small weights leave the plateau soonest.
  shift24: &large
    { stream: shift24, n_factors: 32, n_mappings: 48, optimiser: sgd, learning_rate: 0.05, initial_sd: 0.01, bias_sd: 1 }
  shift40: { <<: *large, stream: shift40, n_steps: 14000 }
  diffusion: { stream: diffusion, n_factors: 64, n_mappings: 16, n_steps: 3000, weight_decay: 0.001 }
  motion: { stream: motion, n_mappings: 50 }
  faces: &faces { stream: faces, n_factors: 300, n_steps: 6000, learning_rate: 0.003 }
  warps16: { stream: warps16, n_factors: 400, n_steps: 12000, weight_decay: 0.001 }
  warps28: { stream: warps28, n_factors: 400, n_mappings: 200, weight_decay: 0.004 }
  # SGD with a strong decay gives the clean gratings of Figure 5.
  video: &clean
    stream: video
    n_steps: 9000
    optimiser: sgd
    learning_rate: 0.007
    anneal: 0.33
    weight_decay: 0.02
    initial_sd: 0.03
  video_gaussian:
    { <<: *clean, stream: video_grey, output: gaussian, n_factors: 100, learning_rate: 0.002, weight_decay: 0.1, initial_sd: 0.02 }
  # A second video model, larger and less regularised, gives the better metric.
  video_metric: &metric
    { stream: video_adjacent, n_factors: 400, n_mappings: 200, n_steps: 9000, weight_decay: 0.002 }

  # For the open questions: each differs from a model above, or from its neighbour, in one setting.
  faces_autoencoder: { <<: *faces, method: autoencoder }
  video_autoencoder: { <<: *metric, method: autoencoder }
  shift_sparse: { stream: shift, n_factors: 300, n_steps: 6000, sparsity: 0.1 }
  video16: &video16 { <<: *clean, stream: video16, n_factors: 100, learning_rate: 0.01, weight_decay: 0.015 }
  video16_static: { <<: *video16, n_static: 32 }

# `kind` is a module of gatedrbm.experiments, and `target` the name under which it is asked for.
experiments:
  filters: { kind: filters, target: filters, models: [shift, rotation, scale, affine, kernel, split] }
  sizes: { kind: filters, target: filters, models: [shift8, shift, shift24, shift40] }
  speed:
    kind: race
    target: speed
    sides: [8, 10, 12, 14, 16, 20]
    seconds: 20
    goal: 0.25
    max_shift: 2
    factors_per_pixel: 1.5
    n_mappings: 100
    training: { learning_rate: 0.005, anneal: 0, n_steps: 1000000 }

  usps: { kind: features, target: usps, model: affine, dataset: usps, k: auto, n_validation: 7291 }
  usps_search:
    { kind: search, target: usps, dataset: usps, n_validation: 7291, blur_sd: 0.75, search_sd: 0.5, tangent_sd: 0.75 }
  usps_metric: { kind: metric, target: usps, search: usps_search, model: warps16, k: auto, n_full_search: 100 }

  analogy:
    { kind: analogy, target: analogy, model: rotation, digits: usps, faces: olivetti, angles: [-60, -30, 15, 45, 75] }
  faces: { kind: faces, target: faces, model: faces, dataset: olivetti, k: auto }

  video: { kind: filters, target: video, models: [video, video_gaussian, video_metric], largest: 64 }
  stability:
    kind: stability
    target: video
    binary: video
    gaussian: video_grey
    n_factors: 200
    n_mappings: 100
    training: { optimiser: sgd, n_steps: 200, anneal: 0, weight_decay: 0.015, initial_sd: 0.03 }

  mnist_search: &mnist_search
    { kind: search, target: mnist, dataset: mnist, binarise: 0.5, blur_sd: 0.75, search_sd: 0.75, tangent_sd: 1 }
  mnist_shifted_search: { <<: *mnist_search, shift: true, blur_sd: 1, n_validation: 0, shortlist: 200 }
  mnist_grey_search: { kind: search, target: mnist, dataset: mnist, blur_sd: 0.75, n_validation: 0, shortlist: 50 }
  mnist: &mnist
    { kind: metric, target: mnist, search: mnist_search, model: video_metric, also: [video], k: 5, n_full_search: 20 }
  mnist_shifted: { <<: *mnist, search: mnist_shifted_search }
  mnist_grey: { kind: metric, target: mnist, search: mnist_grey_search, model: video_metric, k: 5 }
  mnist_warps: { kind: metric, target: mnist, search: mnist_search, model: warps28, k: auto }

  motion: &motion
    kind: motion
    target: motion
    model: motion
    stream: motion
    speed: 2.5
    n_hidden: 48
    second_level:
      { optimiser: sgd, n_steps: 6000, learning_rate: 0.05, anneal: 0, weight_decay: 0.0001, initial_sd: 0.01, sparsity: 0.1 }
    separations: [0, 15, 30, 37.5, 45, 52.5, 60, 67.5, 75, 82.5, 90, 105, 120, 150, 180]
  motion_video: { <<: *motion, model: video, stream: motion28, speed: 1.5, separations: [] }

  rbm_small: { kind: rbm_small, target: lecture }
  rbm_digits: { kind: rbm_digits, target: lecture, dataset: mnist }
  lu: { kind: elimination, target: lecture }
  diffusion: { kind: filters, target: lecture, models: [diffusion] }

  # The open questions of section 6, on request only.
  long_chains:
    kind: duel
    target: extensions
    stream: shift_small
    n_factors: 100
    n_mappings: 16
    seconds: 6
    n_likelihood: 60
    contestants:
      mean_field: {}
      cd1: { mean_field: false }
      cd5: { mean_field: false, n_gibbs: 5 }
      cd25: { mean_field: false, n_gibbs: 25 }
  autoencoder:
    kind: duel
    target: extensions
    stream: shift
    n_factors: 200
    n_mappings: 50
    seconds: 6
    goal: 0.1
    contestants: { cd1: {}, autoencoder: { method: autoencoder } }
  faces_autoencoder: { kind: faces, target: extensions, model: faces_autoencoder, dataset: olivetti }
  mnist_autoencoder: # judged on validation images
    { kind: metric, target: extensions, search: mnist_search, model: video_autoencoder, also: [video_metric], n_test: 500 }
  faces_cd: { kind: faces, target: extensions, model: faces, dataset: olivetti }
  static: { kind: filters, target: extensions, models: [video16, video16_static], largest: 64 }
  sparsity: { kind: filters, target: extensions, models: [shift, shift_sparse] }
  fields: { kind: fields, target: extensions }
