"""The plugin's side of age's protocol, for the plugins that the tests make."""

import base64

LETTERS = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"


def bech32(prefix, data=b""):
    bits = "".join(f"{byte:08b}" for byte in data)
    digits = [int(bits[at : at + 5].ljust(5, "0"), 2) for at in range(0, len(bits), 5)]
    codes = prefix.lower().encode()
    check = 1
    for digit in [*(c >> 5 for c in codes), 0, *(c & 31 for c in codes), *digits, *[0] * 6]:
        top, check = check >> 25, (check & 0x1FFFFFF) << 5 ^ digit
        for i, term in enumerate((0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3)):
            check ^= term * (top >> i & 1)
    digits += [(check ^ 1) >> shift & 31 for shift in range(25, -1, -5)]
    text = prefix + "1" + "".join(LETTERS[digit] for digit in digits)
    return text.upper() if prefix.isupper() else text


def bech32_data(text):
    bits = "".join(f"{LETTERS.index(c):05b}" for c in text.lower().rpartition("1")[2][:-6])
    return bytes(int(bits[at : at + 8], 2) for at in range(0, len(bits) - 7, 8))


def encode(data):
    return base64.b64encode(data).decode().rstrip("=")


def decode(letters):
    return base64.b64decode(letters + "=" * (-len(letters) % 4), validate=True)


def receive():
    """A command's words, and its body."""
    arrow, *words = input().split(" ")
    assert arrow == "->"
    lines = [input()]
    while len(lines[-1]) == 64:
        lines.append(input())
    return words, decode("".join(lines))


def send(line, body=b""):
    letters = encode(body)
    lines = [letters[at : at + 64] for at in range(0, len(letters) + 1, 64)]
    print(f"-> {line}", *lines, sep="\n", flush=True)


def call(line, body=b""):
    """Sends a command, and returns the reply's first line and its body."""
    send(line, body)
    words, answer = receive()
    return " ".join(words), answer


def first_phase():
    return list(iter(receive, (["done"], b"")))


def work_on(commands):
    """Does the work of a plugin that leaves the file key in the clear."""
    for words, body in commands:
        if words == ["wrap-file-key"]:
            call("recipient-stanza 0 mock", body)
        if words == ["recipient-stanza", "0", "mock"]:
            call("file-key 0", body)
            break


def finish(commands):
    work_on(commands)
    send("done")
