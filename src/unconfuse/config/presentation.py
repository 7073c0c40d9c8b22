"""The settings that rendering needs, in a form that results.json can carry."""

from base64 import b64encode

from unconfuse.config.loading import Job
from unconfuse.errors import UnconfuseError
from unconfuse.model.results import Presentation

_MAX_LOGO_BYTES = 200_000


def presentation(job: Job) -> Presentation:
    config = job.config
    email, branding = config.email, config.branding
    headers = {"From": email.from_, "To": ", ".join(email.to), "Cc": ", ".join(email.cc), "Subject": email.subject}
    return Presentation.model_validate(
        {
            "formats": config.formats,
            "audience": config.audience,
            "mail_headers": {name: value for name, value in headers.items() if value},
            "logo": branding.logo and _logo(job, branding.logo),
            **branding.model_dump(exclude={"logo"}),
        }
    )


def _logo(job: Job, typed: str) -> str:
    where = job.where("branding", "logo")
    try:
        with job.path(typed).open("rb") as file:
            content = file.read(_MAX_LOGO_BYTES + 1)
    except OSError as error:
        raise UnconfuseError(
            f"{where}cannot read the logo: {error.strerror}.", private=f"Looked for {typed}."
        ) from error
    kinds = {
        "png": content.startswith(b"\x89PNG"),
        "jpeg": content.startswith(b"\xff\xd8"),
        "svg+xml": b"<svg" in content,
    }
    kind = next((kind for kind, matches in kinds.items() if matches), None)
    if kind is None or len(content) > _MAX_LOGO_BYTES:
        raise UnconfuseError(f"{where}the logo must be a PNG, JPEG or SVG file of up to 200 kB.")
    return f"data:image/{kind};base64,{b64encode(content).decode()}"
