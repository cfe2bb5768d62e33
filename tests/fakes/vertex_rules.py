"""What Google would insist on in a signed assertion and in a request for a picture."""

import base64
import functools
import io
import json
import time

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from PIL import Image

PROJECT = "test-salon"
ACCOUNT = f"mirror@{PROJECT}.iam.gserviceaccount.com"
GENERATION_CONFIG = {
    "responseModalities": ["TEXT", "IMAGE"],
    "imageConfig": {
        "aspectRatio": "3:4",
        "imageSize": "1K",
        "personGeneration": "ALLOW_ADULT",
        "imageOutputOptions": {"mimeType": "image/jpeg"},
    },
}


class BadRequestError(Exception):
    pass


def require(condition, complaint):
    if not condition:
        raise BadRequestError(complaint)


@functools.cache
def account_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def from_base64url(text):
    return base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))


def verify_assertion(assertion):
    header, claims, signature = assertion.split(".")
    signed = f"{header}.{claims}".encode()
    public_key = account_key().public_key()
    public_key.verify(from_base64url(signature), signed, padding.PKCS1v15(), hashes.SHA256())
    header, claims = json.loads(from_base64url(header)), json.loads(from_base64url(claims))
    require(header == {"typ": "JWT", "alg": "RS256", "kid": "key-1"}, "Wrong JWT header")
    require(claims["iss"] == ACCOUNT, "Wrong issuer")
    require(claims["aud"] == "https://oauth2.googleapis.com/token", "Wrong audience")
    require(claims["scope"] == "https://www.googleapis.com/auth/cloud-platform", "Wrong scope")
    require(claims["iat"] <= time.time() < claims["exp"] <= claims["iat"] + 3600, "Wrong times")


def portrait_and_prompt(request):
    require(request.keys() == {"contents", "generationConfig"}, f"Fields {list(request)}")
    require(request["generationConfig"] == GENERATION_CONFIG, request["generationConfig"])
    (content,) = request["contents"]
    require(content["role"] == "user", "Wrong role")
    picture, text = content["parts"]
    blob = picture["inlineData"]
    require(blob.get("mimeType", blob.get("mime_type")) == "image/jpeg", "Wrong MIME type")
    portrait = from_base64url(blob["data"])
    require(len(portrait) <= 7_000_000, "Over the inline limit")
    image = Image.open(io.BytesIO(portrait))
    require(image.format == "JPEG", "Not a JPEG")
    require(abs(image.width / image.height - 3 / 4) < 0.01, f"{image.size} is not 3:4")
    require(text["text"].strip(), "No prompt")
    return portrait, text["text"]
