from pathlib import Path

import clbuf
import pytest

KERNELS = Path(__file__).with_name("kernels.cl")


@pytest.fixture(scope="session")
def context() -> clbuf.Context:
    return clbuf.Context()


@pytest.fixture(scope="session")
def module(context: clbuf.Context) -> clbuf.Module:
    return clbuf.Module.load(context, KERNELS)
