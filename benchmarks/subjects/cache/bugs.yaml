- {name: an entry lives through its last second, old: ends <= self.now, new: ends < self.now}
- {name: an overwritten entry keeps its old tags, old: "in self.entries:\n            self._drop(key)", new: "in self.entries:\n            del self.entries[key]"}
- {name: an evicted entry stays under its tags, old: self._drop(next(iter(self.entries))), new: "del self.entries[next(iter(self.entries))]"}
- {name: an extension counts from now, old: ends + seconds, new: self.now + seconds}
- {name: an extension counts as a use, old: "tags = self.entries[key]", new: tags = self.entries.pop(key)}
- {name: a dropped entry leaves only its first tag, old: "tags:\n            self.tagged[tag]", new: "tags[:1]:\n            self.tagged[tag]"}
- name: overwriting in a full cache evicts another entry
  old: "        if key in self.entries:\n            self._drop(key)\n        if len(self.entries) == CAPACITY:\n            self._drop(next(iter(self.entries)))\n"
  new: "        if len(self.entries) == CAPACITY:\n            self._drop(next(iter(self.entries)))\n        if key in self.entries:\n            self._drop(key)\n"
- name: a refused put drops the old entry
  old: "        if seconds <= 0:\n"
  new: "        if key in self.entries:\n            self._drop(key)\n        if seconds <= 0:\n"
