# The paper's experiments on the real data, with the fastest recipe that is at least as good.
# This is config/config.yaml as it stands.
