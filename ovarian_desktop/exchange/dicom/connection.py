"""One association with a server: bounded in time and size, and able to say why it failed."""

import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from pydicom import Dataset
from pynetdicom import AE, _config, evt
from pynetdicom.association import Association
from pynetdicom.pdu_primitives import SCP_SCU_RoleSelectionNegotiation
from pynetdicom.presentation import PresentationContext

from ovarian_desktop.exchange.dicom.servers import Server, Tls
from ovarian_desktop.progress import Cancelled, Progress
from ovarian_desktop.refusal import Refusal

# Logging an identifier would also decode it, before its character set is settled.
_config.LOG_REQUEST_IDENTIFIERS = _config.LOG_RESPONSE_IDENTIFIERS = False
_config.LOG_HANDLER_LEVEL = "none"

SUCCESS = 0
PENDING = (0xFF00, 0xFF01)
MOST_BYTES = 20_000_000
"""Of all answers to a query. A row of the worklist is under 1 kB."""
LONGEST = 40
"""The whole association, in time-outs: a server that trickles is given up too."""
_REJECTIONS = {
    (1, 3): "does not know this workstation's title, {own}",
    (1, 7): "does not answer to the title {title}",
    (3, 1): "is busy",
    (3, 2): "is busy",
}


class Connection:
    """pynetdicom reads a PDU of any length, and for ever. Shutting the socket is what stops it."""

    association: Association

    def __init__(self, server: Server, progress: Progress, most_bytes: int) -> None:
        self.server = server
        self.step = (0.0, f"Asking {server.title}…")
        self._ended = threading.Event()
        self._progress, self._most_bytes, self._bytes = progress, most_bytes, 0
        self._began = self._heard = time.monotonic()
        self._reached = False
        self._cause: Exception | None = None
        self._sockets: list[socket.socket] = []

    @property
    def was_cut(self) -> bool:
        return self._cause is not None

    def refusal(self, predicate: str) -> Refusal:
        return Refusal(f"The server {self.server} {predicate}.")

    def failure(self, status: Dataset, of: str) -> Exception:
        """Why a request, such as "the query", did not end in success."""
        if self._cause:
            return self._cause
        if "Status" in status:
            return self.refusal(f"refused {of}, with status {status.Status:04X}")
        return self.refusal(
            f"broke off during {of}. It may not know this workstation's title, "
            f"{self.server.own_title}, or its address"
        )

    def offers(self, service: str) -> bool:
        return any(each.abstract_syntax == service for each in self.association.accepted_contexts)

    def require(self, service: str, name: str) -> None:
        if not self.offers(service):
            raise self.refusal(f"does not offer {name} to {self.server.own_title}")
        if not self.association.is_established:
            raise self.failure(Dataset(), name)

    def count_afresh(self) -> None:
        """The limit on size is for one object at a time."""
        self._bytes, self._heard = 0, time.monotonic()

    def cut(self, cause: Exception) -> None:
        self._cause = self._cause or cause
        for each in self._sockets:
            with suppress(OSError):  # It may be closed already.
                socket.socket.shutdown(each, socket.SHUT_RDWR)

    def watch(self) -> None:
        timeout = self.server.timeout
        while not self._ended.wait(0.05):
            try:
                self._progress(*self.step)
            except Cancelled as cancelled:
                self.cut(cancelled)
            if self._reached and time.monotonic() - self._heard > timeout:
                self.cut(self.refusal(f"was silent for {timeout:g} seconds"))
            elif time.monotonic() - self._began > LONGEST * timeout:
                self.cut(self.refusal(f"had not finished after {LONGEST * timeout:g} seconds"))

    def close(self) -> None:
        self.cut(Cancelled())
        self._ended.set()
        for each in self._sockets:  # pynetdicom leaves those of a failed connection open.
            each.close()

    def requesting(self, event: evt.Event) -> None:
        transport: Any = event.assoc.dul.socket
        self._sockets += filter(None, [transport.socket])

    def opened(self, event: evt.Event) -> None:
        transport: Any = event.assoc.dul.socket
        self._reached, read = True, transport.recv
        transport.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.count_afresh()

        def read_within_limit(count: int) -> bytearray:
            self._bytes += count
            if self._bytes > self._most_bytes:
                self.cut(self.refusal(f"sent more than {self._most_bytes / 1e6:g} MB at once"))
                return bytearray()
            received: bytearray = read(count)
            self.active()
            return received

        transport.recv = read_within_limit

    def active(self, _: object = None) -> None:
        self._heard = time.monotonic()

    def secured(self, tls: Tls) -> ssl.SSLContext:
        """TLS 1.2 or later. The certificate must be trusted, and be that of the host."""
        try:
            context = ssl.create_default_context(cafile=tls.authority or None)
            if tls.certificate:
                context.load_cert_chain(tls.certificate, password="")
        except OSError as error:
            raise Refusal(
                "A certificate file cannot be read. Each is in PEM format, and the workstation's "
                "also holds its key, without a password."
            ) from error
        connection = self

        class Explaining(ssl.SSLSocket):
            def connect(self, address: Any) -> None:
                connection._sockets.append(self)
                super().connect(address)

            def do_handshake(self, block: bool = False) -> None:
                try:
                    super().do_handshake(block)
                except ssl.SSLCertVerificationError as error:
                    cause = f"has a certificate that is not trusted: {error.verify_message}"
                    connection.cut(connection.refusal(cause.rstrip(".")))
                    raise
                except OSError:
                    connection.cut(connection.refusal("did not agree on TLS. It may not use it"))
                    raise

        context.sslsocket_class = Explaining
        return context

    def require_accepted(self) -> None:
        server, answer = self.server, self.association.acceptor.primitive
        if self._cause:
            raise self._cause
        if not self._reached:
            raise self.refusal("cannot be reached. Check its host and port, and that it runs")
        if answer is None:
            lacking = "this workstation's certificate" if server.tls else "TLS"
            raise self.refusal(f"hung up. It may need {lacking}, or be no DICOM server")
        if answer.result != SUCCESS:
            why = _REJECTIONS.get(
                (answer.result_source or 0, answer.diagnostic or 0),
                "refused the connection. Check both titles, {title} and {own}",
            )
            raise self.refusal(why.format(own=server.own_title, title=server.title))


@contextmanager
def connected(
    server: Server,
    contexts: Sequence[PresentationContext],
    progress: Progress,
    *,
    most_bytes: int = MOST_BYTES,
    roles: Sequence[SCP_SCU_RoleSelectionNegotiation] = (),
    on_store: Callable[[evt.Event], int] | None = None,
) -> Iterator[Connection]:
    """`progress` is called from another thread, so that a wait can be cancelled."""
    connection, entity = Connection(server, progress, most_bytes), AE(server.own_title)
    entity.connection_timeout = server.timeout
    # The watch comes first. These would only end a wait that shutting the socket had not.
    entity.acse_timeout = entity.network_timeout = 2 * server.timeout
    entity.dimse_timeout = LONGEST * server.timeout
    handlers: list[Any] = [
        (evt.EVT_ACSE_SENT, connection.requesting),
        (evt.EVT_CONN_OPEN, connection.opened),
        (evt.EVT_DATA_SENT, connection.active),
        *([(evt.EVT_C_STORE, on_store)] if on_store else []),
    ]
    tls = (connection.secured(server.tls), server.host) if server.tls else None
    threading.Thread(target=connection.watch, daemon=True).start()
    try:
        try:
            connection.association = entity.associate(
                server.host,
                server.port,
                list(contexts),
                server.title,
                ext_neg=list(roles),
                tls_args=tls,
                evt_handlers=handlers,
            )
        except (OSError, UnicodeError) as error:
            raise connection.refusal("cannot be reached: its host is not known") from error
        connection.require_accepted()
        yield connection
        connection.association.release()
    finally:
        connection.close()
