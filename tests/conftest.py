def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=3, help="how often one run is killed")
