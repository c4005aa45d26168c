//! The server: the page's files, and `POST /ask` for all else.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{self, CONTENT_TYPE};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use tokio::sync::Semaphore;

use super::guard::Guard;
use super::job::Job;
use crate::model::{Fault, limits};
use crate::workbench::{Workbench, page, refusal};

/// Requests at work at once. Any others wait.
const TURNS: usize = 8;
const JSON_LINES: &str = "application/x-ndjson";

struct Server {
    workbench: Arc<Workbench>,
    guard: Guard,
    turns: Arc<Semaphore>,
}

/// Until the process is stopped.
pub fn serve(listener: TcpListener, workbench: Workbench, guard: Guard) -> io::Result<()> {
    let server =
        Server { workbench: Arc::new(workbench), guard, turns: Arc::new(Semaphore::new(TURNS)) };
    let router = Router::new().fallback(respond).with_state(Arc::new(server));
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // Otherwise an answer's last piece may wait 40 ms for the one before to be acknowledged.
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, router).await
    })
}

async fn respond(State(server): State<Arc<Server>>, request: Request) -> impl IntoResponse {
    let policy = page::policy();
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_FRAME_OPTIONS, "DENY".into()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
        (header::CACHE_CONTROL, "no-store".into()),
    ];
    (headers, route(&server, request).await)
}

async fn route(server: &Server, request: Request) -> Response {
    let printed = "open the address that `crtlab serve` printed";
    if !server.guard.is_for_us(request.headers()) {
        return refused(StatusCode::FORBIDDEN, "the workbench answers only its own page", printed);
    }
    let name = Some(&request.uri().path()[1.min(request.uri().path().len())..])
        .filter(|own| !own.is_empty());
    let file = page::FILES.iter().find(|(own, ..)| name.is_none_or(|name| name == *own));
    match (request.method(), file) {
        (&Method::GET | &Method::HEAD, Some(&(_, kind, text))) => {
            ([(CONTENT_TYPE, kind)], text).into_response()
        }
        (&Method::POST, _) if name == Some("ask") => {
            match server.guard.has_token(request.headers()) {
                true => ask(server, request.into_body()).await,
                false => refused(
                    StatusCode::UNAUTHORIZED,
                    "this address lacks the workbench's token, which is new at each start",
                    printed,
                ),
            }
        }
        _ => refused(StatusCode::NOT_FOUND, "there is no such page", printed),
    }
}

async fn ask(server: &Server, body: Body) -> Response {
    let turn = server.turns.clone().acquire_owned().await.expect("it is never closed");
    let Ok(bytes) = to_bytes(body, limits::REQUEST_BYTES).await else {
        let cause =
            format!("this is over the workbench's limit of {} MB", limits::REQUEST_BYTES >> 20);
        return refused(StatusCode::PAYLOAD_TOO_LARGE, &cause, "use smaller files");
    };
    let job = Job::start(
        server.workbench.clone(),
        String::from_utf8_lossy(&bytes).into(),
        turn,
        Job::TIME,
    );
    ([(CONTENT_TYPE, JSON_LINES)], Body::from_stream(job.lines())).into_response()
}

fn refused(status: StatusCode, cause: &str, cure: &str) -> Response {
    (
        status,
        [(CONTENT_TYPE, "text/plain; charset=utf-8")],
        refusal(&Fault::general(cause, cure).into()) + "\n",
    )
        .into_response()
}
