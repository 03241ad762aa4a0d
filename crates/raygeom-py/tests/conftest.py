import numpy as np
import pytest
import raygeom
import shapely

UTM = (645_000.3, 5_772_000.7)


def make_town(offset):
    """Separate shapes of every kind, on a jittered lattice within 100 of the offset."""
    rng = np.random.default_rng(1)
    shapes = []
    for number, cell in enumerate(np.ndindex(8, 8)):
        centre = np.add(offset, 12 * np.array(cell) + 6 + rng.uniform(-1, 1, 2))
        angles = np.linspace(0, 2 * np.pi, 9, endpoint=False) + rng.uniform(0, 1)
        star = centre + rng.uniform(2, 4.5, (9, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
        shapes.append(
            [
                shapely.Polygon(star),
                shapely.Polygon(star, [centre + (star - centre) / 2]),
                shapely.LineString(star[:6]),
                shapely.MultiPolygon([shapely.Polygon(star[:3]), shapely.Polygon(star[4:8])]),
                shapely.GeometryCollection(
                    [shapely.MultiLineString([star[:2], star[3:5]]), shapely.Polygon(star[6:])]
                ),
                None,
                shapely.Polygon(),
            ][number % 7]
        )
    return np.array(shapes, dtype=object)


@pytest.fixture(params=[(0, 0), UTM], ids=["near", "utm"])
def offset(request):
    return np.array(request.param, dtype=float)


@pytest.fixture
def town(offset):
    return make_town(offset)


@pytest.fixture
def points(offset):
    return offset + np.random.default_rng(2).uniform(0, 96, (400, 2))


@pytest.fixture
def crate():
    return raygeom.Scene.from_shapely([shapely.box(4, -1, 6, 1)])


@pytest.fixture
def lidar():
    return raygeom.Lidar([0, np.pi])
