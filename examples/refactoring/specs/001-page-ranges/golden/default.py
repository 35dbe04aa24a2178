# The parser as it was before the rewrite, copied unchanged. Only `execute` is new.


def parse_pages(s):
    out = []
    for chunk in s.split(","):
        nums = [""]
        for c in chunk:
            if c in "0123456789":
                nums[-1] += c
            elif c == "-":
                nums.append("")
            elif c != " ":
                raise ValueError("bad character")
        if nums == [""]:
            continue
        if len(nums) > 2 or "" in nums:
            raise ValueError("bad range")
        a = int(nums[0])
        b = int(nums[-1])
        if a > b:
            a, b = b, a
        if a == 0 or b > 50:
            raise ValueError("no such page")
        while a <= b:
            if a not in out:
                out.append(a)
            a += 1
    out.sort()
    return out


def execute(input_data):
    return parse_pages(input_data)
