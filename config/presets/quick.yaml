# Every stage, small and offline. scikit-learn's digits and photographs stand in for the paper's
# data, so the numbers say nothing about the paper.

seeds: [0]
comparable: false

streams:
  shift: { shape: [9, 9], max_shift: 2, held_out: 200 }
  rotation: &small { shape: [12, 12], held_out: 200 }
  scale: *small
  affine: { <<: *small, max_shift: 1 }
  kernel: { shape: [9, 9], held_out: 200 }
  split: { shape: [10, 10], max_shift: 1, held_out: 200 }
  shift8: { max_shift: 1, held_out: 200 }
  shift24: null
  shift40: null
  motion: { shape: [9, 9], max_shift: 2, held_out: 200 }
  faces: { shape: [16, 16], blur: 1.2, held_out: 200 }
  warps16: null
  warps28: null
  warps: { <<: *small, pattern: blobs, family: elastic, density: 0.3, blur: 1, steepness: 2.5, swell_sd: 0.3 }
  motion28: null
  video_motion: { <<: *small, pattern: blobs, family: shift, blur: 1, max_shift: 2, subpixel: true }
  video: &pan { <<: *small, clips: [photo_pan], max_gap: 1 }
  video_grey: *pan
  video_adjacent: *pan
  video16: *pan
  diffusion: { shape: [6, 6], held_out: 200 }
  shift_small: { shape: [6, 6], max_shift: 1 }

models:
  shift: &tiny { n_factors: 80, n_mappings: 40, n_steps: 2000 }
  rotation: { <<: *tiny, n_factors: 128, n_steps: 3000 }
  scale: *tiny
  affine: { <<: *tiny, n_factors: 48 }
  kernel: *tiny
  split: *tiny
  shift8: *tiny
  shift24: null
  shift40: null
  motion: *tiny
  faces: *tiny
  warps16: null
  warps28: null
  warps: { <<: *tiny, stream: warps }
  video: { <<: *tiny, learning_rate: 0.03, weight_decay: 0.005 }
  video_gaussian: { <<: *tiny, learning_rate: 0.003 }
  video_metric: *tiny
  diffusion: { n_factors: 36, n_steps: 300 }
  faces_autoencoder: *tiny
  video_autoencoder: *tiny
  shift_sparse: *tiny
  video16: *tiny
  video16_static: { <<: *tiny, n_static: 8 }

experiments:
  sizes: { models: [shift8, shift] }
  speed: { sides: [6, 10], seconds: 0.5 }
  usps: { dataset: sklearn_digits }
  usps_search: &digits { dataset: sklearn_digits, n_validation: 400, shortlist: 30 }
  usps_metric: { model: warps, n_full_search: 20 }
  analogy: { digits: sklearn_digits, faces: photo_patches }
  faces: { dataset: photo_patches }
  stability: { n_factors: 48, n_mappings: 24 }
  mnist_search: *digits
  mnist_shifted_search: *digits
  mnist_grey_search: null
  mnist: &video_metric { model: video, also: [] }
  mnist_shifted: *video_metric
  mnist_grey: { <<: *video_metric, search: usps_search }
  mnist_warps: { model: warps }
  motion: &brief { speed: 1.5, n_examples: 4000, n_trials: 50, n_repeats: 5, second_level: { n_steps: 2000 } }
  motion_video: { <<: *brief, stream: video_motion }
  rbm_small: { n_steps: 400, n_chains: 5000 }
  rbm_digits: { dataset: sklearn_digits, n_hidden_exact: 12, n_hidden: 50, n_steps: 1000, temperatures: [3, 30, 300] }
  lu: { timed_points: 30000 }
  long_chains: { n_factors: 50, n_mappings: 10, seconds: 0.3, n_likelihood: 20 }
  autoencoder: { n_factors: 100, seconds: 0.5 }
  faces_autoencoder: { dataset: photo_patches }
  faces_cd: { dataset: photo_patches }
  fields: { n_steps: 1000 }

figures:
  size_filters: { models: [shift8] }
  video_filters: { models: [video_gaussian], caption: The video model with Gaussian outputs. }
  stream_previews: { streams: [shift, rotation, scale, affine, kernel, split, faces, warps, video] }
