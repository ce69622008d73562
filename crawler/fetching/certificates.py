"""Why a secure connection could not be made, in plain words."""

import ssl

import aiohttp

_UNTRUSTED = "is not signed by a trusted authority; SSL_CERT_FILE can name your own"
# By OpenSSL's X509_V_ERR numbers.
_FAULTS = {
    9: "is not valid yet",
    10: "has expired",
    **dict.fromkeys((2, 18, 19, 20, 21), _UNTRUSTED),
    **dict.fromkeys((62, 64), "is for another host"),
}


def tls_fault(error: aiohttp.ClientSSLError) -> str:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        cause = error.certificate_error
        fault = (
            _FAULTS.get(getattr(cause, "verify_code", 0)) or f"is not valid ({getattr(cause, 'verify_message', '')})"
        )
        return f"the certificate of {error.host} {fault}"
    reason = error.os_error.reason if isinstance(error.os_error, ssl.SSLError) else None
    words = (reason or "no reason given").lower().replace("_", " ")
    return f"{error.host}:{error.port} does not speak a TLS that is accepted here ({words})"
