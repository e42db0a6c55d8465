"""A case keeps every position in WGS-84. Chinese maps shift theirs by some hundred metres."""

from typing import Literal

System = Literal["wgs84", "gcj02", "bd09"]


def to_wgs84(latitude: float, longitude: float, system: System) -> tuple[float, float]:
    import prcoords  # type: ignore[import-untyped]

    position = prcoords.Coords(latitude, longitude)
    if system != "wgs84" and prcoords.sanity_in_china_p(position):
        position = (prcoords.gcj_wgs_bored if system == "gcj02" else prcoords.bd_wgs_bored)(position)
    return round(position.lat, 6), round(position.lon, 6)
