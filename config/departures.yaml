# Each departure from the paper, undone alone; docs/results.md has the outcome.
#
#   ./run reproduce departures --config config/departures.yaml

streams:
  faces_dots: { family: rotation, shape: [32, 32], density: 0.1, max_angle: 90 }
  video_plain:
    { pattern: video, clips: [parking_lot, river], shape: [28, 28], downscale: 1.5, max_gap: 1, augment: false }

models:
  uncentred: { <<: &shift { stream: shift, n_factors: 300, n_steps: 6000 }, centre: false }
  sampled: { <<: *shift, mean_field: false }
  sgd: { <<: *shift, optimiser: sgd }
  constant_rate: { <<: *shift, anneal: 0 }
  fewer_factors: { <<: *shift, n_factors: 200 }
  faces_dots: { stream: faces_dots, n_factors: 300, n_steps: 6000, learning_rate: 0.003 }
  video_plain:
    &video { stream: video_plain, n_steps: 9000, optimiser: sgd, learning_rate: 0.007, anneal: 0.33, weight_decay: 0.02, initial_sd: 0.03 }
  video_undecayed: { <<: *video, stream: video, weight_decay: 0 }

experiments:
  recipe: { kind: filters, target: departures, models: [shift, uncentred, sampled, sgd, constant_rate, fewer_factors] }
  faces_dots: { kind: faces, target: departures, model: faces_dots, dataset: olivetti }
  video_recipe: { kind: filters, target: departures, models: [video, video_plain, video_undecayed], largest: 64 }
