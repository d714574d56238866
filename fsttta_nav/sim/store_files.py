"""The two containers that features are published in: DUET's HDF5 and HM3D-AutoVLN's LMDB."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import h5py
import numpy as np

from fsttta_nav.errors import InputError, one_line

FEATURES = "fts"
Entry = Mapping[str, Any]  # the features under `FEATURES`, and what else is known of each row


class StoreFile(Protocol):
    """Entries keyed `<building>_<viewpoint>`."""

    def first_key(self) -> str | None:
        """Return some key, unless the store is empty."""

    def get(self, key: str) -> Entry | None:
        """Return an entry, if there is one."""


def content_file(store: Path) -> Path:
    """Return the file that holds a store's bytes."""
    return store / "data.mdb" if store.is_dir() else store


def open_store(store: Path) -> StoreFile:
    """Open an HDF5 file, or an LMDB folder."""
    file = content_file(store)
    if not file.is_file():
        raise InputError(
            f"{file} is missing; a DUET checkpoint needs its feature stores, "
            "which the settings view_features and object_features can name"
        )
    return _open_lmdb(file.resolve()) if file.suffix == ".mdb" else _Hdf5(file)


class _Hdf5:
    def __init__(self, path: Path) -> None:
        try:
            self._file = h5py.File(path, "r")
        except OSError as error:
            raise InputError(f"{path} is not a whole HDF5 file: {one_line(error)}") from error

    def first_key(self) -> str | None:
        return next(iter(self._file), None)

    def get(self, key: str) -> Entry | None:
        if (entry := self._file.get(key)) is None:
            return None
        return {**entry.attrs, FEATURES: entry[()] if isinstance(entry, h5py.Dataset) else None}


class _Lmdb:
    def __init__(self, path: Path) -> None:
        try:
            import lmdb
            import msgpack
        except ImportError as error:
            raise InputError("an LMDB store needs `pip install lmdb msgpack`") from error
        try:
            self._store = lmdb.open(str(path), subdir=False, readonly=True, lock=False)
        except lmdb.Error as error:
            raise InputError(f"{path} is not an LMDB file: {one_line(error)}") from error
        # Reading past the end of a mapped file would kill the process.
        if (
            path.stat().st_size
            < (self._store.info()["last_pgno"] + 1) * self._store.stat()["psize"]
        ):
            raise InputError(f"{path} is truncated; download it again")
        self._path, self._unpack = path, msgpack.unpackb

    def first_key(self) -> str | None:
        with self._store.begin() as transaction:
            keys = transaction.cursor().iternext(values=False)
            return next((bytes(key).decode(errors="replace") for key in keys), None)

    def get(self, key: str) -> Entry | None:
        with self._store.begin() as transaction:
            packed = transaction.get(key.encode())
        if packed is None:
            return None
        try:
            value = self._unpack(packed, object_hook=_array)
        except (ValueError, TypeError, KeyError) as error:
            raise InputError(f"{self._path}: {key} holds more than plain arrays") from error
        return value if isinstance(value, dict) else {FEATURES: value}


_open_lmdb = cache(_Lmdb)  # a process may open each file only once


def _array(packed: dict[Any, Any]) -> Any:
    """Read msgpack-numpy's arrays and scalars. That library would also unpickle objects."""
    if b"nd" not in packed:
        return packed
    values = np.frombuffer(packed[b"data"], np.dtype(packed[b"type"]))
    return values.reshape(packed[b"shape"]) if packed[b"nd"] else values.item()
