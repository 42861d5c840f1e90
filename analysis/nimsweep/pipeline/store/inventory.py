"""What a results folder holds, by its stamps and its manifest. Nothing is written."""

from collections import defaultdict
from functools import cached_property

from nimsweep.pipeline.store.folder import STATE, Folder, Stamp, sha256
from nimsweep.pipeline.store.job_results import Hashes
from nimsweep.pipeline.store.manifest import is_inside, read_manifest


class Inventory:
    """Tells nimsweep's files from the user's, and from those that were edited. Each file is hashed at most once."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.listed: Hashes = self.manifest.get("files", {}) if self.manifest else {}
        names = folder.names(f"{STATE}/*/*.json")
        self.stamps = {name: stamp for name in names if (stamp := folder.stamp(name))}
        self._hashes: dict[str, str | None] = {}

    def hash_of(self, name: str) -> str | None:
        if name not in self._hashes:
            self._hashes[name] = sha256(self.folder / name)
        return self._hashes[name]

    @cached_property
    def written(self) -> dict[str, set[str | None]]:
        """Each file that nimsweep wrote here, with every hash that it has had."""
        hashes: dict[str, set[str | None]] = defaultdict(set)
        for files in (self.listed, *(stamp.files for stamp in self.stamps.values())):
            for name, sha in files.items():
                hashes[name].add(sha)
        if self.manifest and not any("manifest.json" in stamp.files for stamp in self.stamps.values()):
            hashes["manifest.json"].add(self.hash_of("manifest.json"))
        return {name: found for name, found in hashes.items() if is_inside(name)}

    def is_unedited(self, name: str) -> bool:
        """Return whether the file is there as nimsweep wrote it."""
        return name in self.written and self.hash_of(name) in self.written[name]

    def is_edited(self, name: str) -> bool:
        """Return whether nimsweep wrote the file, and someone has changed it since."""
        return name in self.written and self.hash_of(name) not in {None, *self.written[name]}

    def is_intact(self, stamp: Stamp) -> bool:
        return all(self.hash_of(name) == sha for name, sha in stamp.files.items())
