- {name: the whole balance cannot be sent, old: balance(source) >= cents, new: balance(source) > cents}
- {name: anyone can send from any account, old: "own(request, source)", new: account(source)}
- {name: cents go through a float, old: 'int(text.replace(".", ""))', new: int(float(text) * 100)}
- {name: the offset counts pages, old: "(mine, limit, offset))", new: "(mine, limit, offset * limit))"}
- {name: logout ends all of the user's sessions, old: 'token = ?", session(request)["token"]', new: 'user = ?", session(request)["user"]'}
- {name: a refund goes to a closed account, old: "    account(source)\n", new: ""}
- {name: a refund may overdraw, old: "    need(balance(sink) >= cents, 409)\n", new: ""}
- name: a transfer to a closed account is refused after the debit
  old: "    account(sink)\n    need(source != sink, 409)\n    need(balance(source) >= cents, 409)\n    book(source, -cents)\n"
  new: "    need(source != sink, 409)\n    need(balance(source) >= cents, 409)\n    book(source, -cents)\n    account(sink)\n"
