- {name: a bucket cannot be filled exactly, old: 'len(text) <= bucket["quota"]', new: 'len(text) < bucket["quota"]'}
- {name: an overwritten text still counts against the quota, old: ' - len(old["text"])', new: ""}
- {name: the list of keys is stale after a delete, old: "None), 404)\n    bucket[\"keys\"] = None", new: "None), 404)"}
- {name: a full last page says that there is more, old: len(keys) > limit, new: len(keys) >= limit}
- {name: keys are listed in the order of writing, old: 'sorted(bucket["items"])', new: 'list(bucket["items"])'}
- name: a refused quota is kept
  old: "    need(used(bucket) <= quota, 409)\n    bucket[\"quota\"] = quota\n"
  new: "    bucket[\"quota\"] = quota\n    need(used(bucket) <= quota, 409)\n"
- name: a move into a full bucket loses the item
  old: "    moved = store(sink, key, text)\n    remove(source, key)\n"
  new: "    remove(source, key)\n    moved = store(sink, key, text)\n"
- {name: a move overwrites the same key in the other bucket, old: 'key not in sink["items"]', new: sink is not source}
