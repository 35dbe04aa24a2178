- {name: a member who leaves keeps their holds, old: "if held != id]", new: "if held]"}
- {name: a third loan is allowed, old: "< MOST_LOANS", new: "<= MOST_LOANS"}
- {name: a second fine replaces the first, old: '["owes"] += fine', new: '["owes"] = fine'}
- {name: the fine has no cap, old: "min(MOST_FINE, FINE *", new: "(FINE *"}
- {name: anyone in the queue may borrow, old: 'book["holds"][:1] in ([], [member["id"]])', new: 'not book["holds"] or member["id"] in book["holds"]'}
- {name: a loan clears the whole queue, old: 'book["holds"] = book["holds"][1:]', new: 'book["holds"] = []'}
- name: a refused renewal still moves the date
  old: "    need(not books[loan[\"book\"]][\"holds\"], 409)\n    loan[\"due\"] = str(date.fromisoformat(loan[\"due\"]) + DAYS)\n"
  new: "    loan[\"due\"] = str(date.fromisoformat(loan[\"due\"]) + DAYS)\n    need(not books[loan[\"book\"]][\"holds\"], 409)\n"
- {name: lateness ignores the month, old: '(day - date.fromisoformat(loan["due"])).days', new: 'day.day - date.fromisoformat(loan["due"]).day'}
