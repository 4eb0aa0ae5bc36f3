//! A test bed: scratch tables on the sandbox, on a live server, or in a recording of one.
//!
//! The tables are named `lockdesk_test_…` here and nowhere else. A bed fails rather than use a
//! table that exists already, and drops only those that it made.

use std::env;
use std::panic::{AssertUnwindSafe, resume_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use chrono::{NaiveDateTime, SubsecRound, TimeDelta, Utc};
use futures_util::FutureExt;
use lockdesk::config::{Config, Login, Password, Server, TableName};
use lockdesk::desk::{Desk, History, Identity, Site};
use lockdesk::lock::{Board, Case, Warrant};
use lockdesk::store::sandbox::Sandbox;
use lockdesk::store::sqlserver::SqlServer;
use lockdesk::store::{
    Access, Action, Answer, Audit, Database, Entry, Role, Scope, Search, Signature, Store,
};
use secrecy::ExposeSecret;
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio_util::compat::{Compat, TokioAsyncWriteCompatExt};
use uuid::Uuid;

use super::proxy::{Proxy, Source};
use super::tape::Tape;

/// The vendor's lock table.
pub const EDIT: &str =
    "REFNO bigint NOT NULL PRIMARY KEY, LOGIN varchar(50) NULL, KIEDY datetime NULL";

/// A log with one row a session, and its mapping.
pub const LOG: &str =
    "LOGIN varchar(50), KIEDY datetime, SEEN datetime, ENDED datetime, PC varchar(50)";
pub const LOG_KEYS: &str = "last_seen = 'SEEN'\nended = 'ENDED'\nhost = 'PC'";

/// The server in `LOCKDESK_TEST_SERVER`, if any.
pub fn live_server() -> Option<Server> {
    let text = env::var("LOCKDESK_TEST_SERVER").ok().filter(|text| !text.is_empty())?;
    Some(Server::from_connection_string(&text).unwrap())
}

pub fn is_recording() -> bool {
    env::var_os("LOCKDESK_RECORD").is_some()
}

/// Short, because Babelfish allows names of 63 characters.
pub fn prefix(bed: &str) -> String {
    format!("lockdesk_test_{}", &sha1_smol::Sha1::from(bed).digest().to_string()[..10])
}

/// The configuration of a bed's tables, with further keys for each.
pub fn config_text(bed: &str, edit_keys: &str, log_keys: &str) -> String {
    let prefix = prefix(bed);
    format!(
        "timezone = 'UTC'\naudit_schema = '{prefix}'\n[locks]\ntable = 'dbo.{prefix}_edit'\ntimezone = 'UTC'\n{edit_keys}\n\
         [sessions]\ntable = 'dbo.{prefix}_log'\n{log_keys}\n"
    )
}

pub fn parse(config: &str) -> Config {
    Config::parse(config, Path::new(""), None).unwrap().config
}

enum Backend {
    Sandbox(rusqlite::Connection),
    Server { setup: Box<tiberius::Client<Compat<TcpStream>>>, server: Box<Server> },
}

pub struct Bed {
    backend: Backend,
    name: String,
    made: Vec<String>,
    installed: bool,
    ids: Arc<AtomicU64>,
    pub folder: TempDir,
    pub config: Config,
    /// The server's clock at the start, in UTC, the zone of these tests.
    pub now: NaiveDateTime,
}

fn open_sandbox(folder: &TempDir) -> rusqlite::Connection {
    let connection = rusqlite::Connection::open(folder.path().join("sandbox.db")).unwrap();
    connection.pragma_update(None, "synchronous", "OFF").unwrap();
    connection
}

pub async fn on_sandbox(test: impl AsyncFnOnce(&mut Bed)) {
    let folder = TempDir::new().unwrap();
    let backend = Backend::Sandbox(open_sandbox(&folder));
    test(&mut Bed::new(backend, "sandbox", folder, Utc::now().naive_utc())).await;
}

/// Runs a test on the live server if there is one, and otherwise against the recording `name`.
pub async fn on_server(name: &str, test: impl AsyncFnOnce(&mut Bed)) {
    let proxy = match live_server() {
        Some(live) if !is_recording() => return on(live, &unique(), test).await,
        Some(live) => Proxy::start(Source::Live(live.into()), Tape::default()),
        None => Proxy::start(Source::InOrder, Tape::load(name)),
    };
    let outcome = AssertUnwindSafe(on(proxy.server(), name, test)).catch_unwind().await;
    proxy.assert_no_strays();
    outcome.unwrap_or_else(|panic| resume_unwind(panic));
    let state = proxy.state();
    assert_eq!(state.answered, state.tape.exchanges.len(), "part of the recording was not sent");
    if is_recording() {
        state.tape.save(name);
    }
}

pub fn unique() -> String {
    format!("{:08x}", fastrand::u32(..))
}

/// Runs a test on this server, and drops its tables however it ends.
pub async fn on(server: Server, name: &str, test: impl AsyncFnOnce(&mut Bed)) {
    let mut setup = connect(&server).await;
    let clock = setup.simple_query("SELECT SYSUTCDATETIME()").await.unwrap().into_row().await;
    let now = clock.unwrap().unwrap().get(0).unwrap();

    let backend = Backend::Server { setup: setup.into(), server: server.into() };
    let mut bed = Bed::new(backend, name, TempDir::new().unwrap(), now);
    let outcome = AssertUnwindSafe(test(&mut bed)).catch_unwind().await;
    let cleared = AssertUnwindSafe(bed.clear()).catch_unwind().await;
    outcome.and(cleared).unwrap_or_else(|panic| resume_unwind(panic));
}

async fn connect(server: &Server) -> tiberius::Client<Compat<TcpStream>> {
    let Login::Sql { user, password: Password::Given(password) } = &server.login else {
        panic!("the test server needs a SQL login with its password");
    };
    let mut config = tiberius::Config::new();
    config.authentication(tiberius::AuthMethod::sql_server(user, password.expose_secret()));
    config.trust_cert();
    // The benchmarks insert millions of rows.
    config.command_timeout(None);
    server.database.iter().for_each(|database| config.database(database));
    let tcp = TcpStream::connect((&*server.address.host, server.address.port.unwrap_or(1433)))
        .await
        .unwrap();
    tcp.set_nodelay(true).unwrap();
    tiberius::Client::connect(config, tcp.compat_write()).await.unwrap()
}

impl Bed {
    fn new(backend: Backend, name: &str, folder: TempDir, now: NaiveDateTime) -> Self {
        Self {
            backend,
            name: name.into(),
            made: Vec::new(),
            installed: false,
            ids: Arc::default(),
            folder,
            config: Config::default(),
            now: now.trunc_subsecs(0),
        }
    }

    /// The same tables through another connection. It makes and drops none.
    pub async fn another_connection(&self) -> Self {
        let backend = match &self.backend {
            Backend::Sandbox(_) => Backend::Sandbox(open_sandbox(&self.folder)),
            Backend::Server { server, .. } => {
                Backend::Server { setup: connect(server).await.into(), server: server.clone() }
            }
        };
        Self::new(backend, &self.name, TempDir::new().unwrap(), self.now)
    }

    pub fn is_sandbox(&self) -> bool {
        matches!(self.backend, Backend::Sandbox(_))
    }

    /// The vendor's lock table, and a log with one row a session.
    pub async fn usual_tables(&mut self) {
        self.tables((EDIT, ""), (LOG, LOG_KEYS)).await;
    }

    /// Makes `#edit` and `#log` afresh, each from its columns and its keys in the configuration.
    pub async fn tables(&mut self, (edit, edit_keys): (&str, &str), (log, log_keys): (&str, &str)) {
        self.clear().await;
        self.create("edit", edit).await;
        self.create("log", log).await;
        self.configure(edit_keys, log_keys);
    }

    pub fn configure(&mut self, edit_keys: &str, log_keys: &str) {
        self.config = parse(&self.config_text(edit_keys, log_keys));
    }

    pub fn config_text(&self, edit_keys: &str, log_keys: &str) -> String {
        config_text(&self.name, edit_keys, log_keys)
    }

    /// A scratch table's name.
    pub fn table(&self, name: &str) -> TableName {
        TableName(vec!["dbo".into(), format!("{}_{name}", prefix(&self.name))])
    }

    pub async fn create(&mut self, table: &str, columns: &str) {
        self.sql(&format!("CREATE TABLE #{table} ({columns})")).await;
        self.made.push(table.into());
    }

    /// Runs the script of `setup-sql`. A sandbox needs none.
    pub async fn install(&mut self) {
        self.install_as(|script| script).await;
    }

    pub async fn install_as(&mut self, change: impl FnOnce(String) -> String) {
        let script = self.store().setup_script().await.unwrap().map(change);
        if let Some(script) = script {
            if !self.installed {
                let schema = &self.config.mapping.audit_schema;
                assert_eq!(self.count(&format!("sys.schemas WHERE name = N'{schema}'")).await, 0);
            }
            self.installed = true;
            for batch in script.split_terminator("\nGO\n") {
                self.try_raw(batch).await.unwrap_or_else(|error| panic!("{error} in {batch}"));
            }
        }
    }

    async fn clear(&mut self) {
        if std::mem::take(&mut self.installed) {
            let s = self.config.mapping.audit_schema.clone();
            let objects = [
                ("PROCEDURE", ".release_locks .restore_lock .keep_lock"),
                ("TYPE", ".targets .witnesses"),
                ("TABLE", ".audit .keeps .setup"),
            ];
            let drops = objects
                .iter()
                .flat_map(|(kind, names)| names.split(' ').map(move |name| (kind, name)));
            let drops: String =
                drops.map(|(kind, name)| format!("DROP {kind} {s}{name};")).collect();
            self.sql(&format!("{drops} DROP SCHEMA {s}")).await;
            while let Some(table) = self.made.pop() {
                self.sql(&format!("DROP TABLE #{table}")).await;
            }
            self.sql(&format!(
                "ALTER ROLE {s}_helpdesk DROP MEMBER {s}_admin; ALTER ROLE {s}_viewer DROP MEMBER {s}_helpdesk;
                 DROP ROLE {s}_admin; DROP ROLE {s}_helpdesk; DROP ROLE {s}_viewer"
            ))
            .await;
        }
        while let Some(table) = self.made.pop() {
            self.sql(&format!("DROP TABLE #{table}")).await;
        }
    }

    /// The statement in the bed's dialect. `#name` is a scratch table, and `@90` is 90 minutes ago.
    fn dialect(&self, sql: &str) -> String {
        let format = if self.is_sandbox() { "'%F %T'" } else { "'%FT%T'" };
        let text = super::with_times(sql, |minutes| {
            (self.now - TimeDelta::minutes(minutes)).format(format).to_string()
        });
        if self.is_sandbox() {
            text.replace('#', &format!("{}_", prefix(&self.name))).replace(" N'", " '")
        } else {
            text.replace('#', &format!("dbo.{}_", prefix(&self.name)))
        }
    }

    /// Runs a statement as the application would.
    pub async fn sql(&mut self, sql: &str) {
        self.try_sql(sql).await.unwrap_or_else(|error| panic!("{error} in {sql}"));
    }

    pub async fn try_sql(&mut self, sql: &str) -> anyhow::Result<()> {
        self.try_raw(&self.dialect(sql)).await
    }

    async fn try_raw(&mut self, sql: &str) -> anyhow::Result<()> {
        match &mut self.backend {
            Backend::Sandbox(connection) => connection.execute_batch(sql)?,
            Backend::Server { setup, .. } => {
                drop(setup.simple_query(sql).await?.into_results().await?)
            }
        }
        Ok(())
    }

    /// Counts rows, without the product's help.
    pub async fn count(&mut self, from: &str) -> i32 {
        let sql = self.dialect(&format!("SELECT CAST(COUNT(*) AS int) FROM {from}"));
        match &mut self.backend {
            Backend::Sandbox(connection) => {
                connection.query_row(&sql, [], |row| row.get(0)).unwrap()
            }
            Backend::Server { setup, .. } => {
                let row = setup.simple_query(sql).await.unwrap().into_row().await.unwrap();
                row.unwrap().get(0).unwrap()
            }
        }
    }

    pub fn store(&self) -> Arc<dyn Store> {
        self.database().store
    }

    pub fn database(&self) -> Database {
        let Config { mapping, rules, .. } = self.config.clone();
        match &self.backend {
            Backend::Sandbox(_) => {
                Sandbox::open(&self.folder.path().join("sandbox.db"), &mapping, &rules)
                    .unwrap()
                    .into()
            }
            Backend::Server { server, .. } => {
                SqlServer::new(*server.clone(), mapping, rules).into()
            }
        }
    }

    /// A desk whose journal is in the bed's folder.
    pub fn desk_at(&self, database: Database) -> Desk {
        self.desk_of("tester", database)
    }

    /// The desk of an operator with a journal of their own. Its ids repeat from run to run,
    /// so that its requests can be recorded.
    pub fn desk_of(&self, account: &str, database: Database) -> Desk {
        let (site, ids) = (Site::new("bed".into(), &self.config), self.ids.clone());
        let folder = self.folder.path().join(if account == "tester" { "data" } else { account });
        let mut desk = Desk::new(site, &self.config, database, Some(&folder));
        let new_id = Box::new(move || Uuid::from_u64_pair(7, ids.fetch_add(1, Ordering::Relaxed)));
        desk.identity = Identity { account: account.into(), new_id };
        desk
    }

    pub fn desk(&self) -> Desk {
        self.desk_at(self.database())
    }

    /// Every lock, judged.
    pub async fn board(&self) -> Board {
        let look = self.desk().look(Scope::All).await.unwrap();
        assert_eq!(look.gap, None);
        look.board
    }

    /// Carries out warrants with time to spare.
    pub async fn delete(&self, store: &dyn Store, warrants: &[Warrant]) -> Vec<Answer> {
        store.release(&self.orders(warrants, TimeDelta::hours(1))).await
    }

    /// Orders that must be begun within `time` of the bed's start.
    pub fn orders(&self, warrants: &[Warrant], time: TimeDelta) -> Vec<(Warrant, Entry)> {
        let (access, now) =
            (Access { user: None, role: Role::Admin, audit: Audit::Absent }, self.now.and_utc());
        let signature = Signature::new(&access, "tester", now, now + time);
        let order = |warrant: &Warrant| {
            let id = Uuid::from_u64_pair(7, self.ids.fetch_add(1, Ordering::Relaxed));
            let entry =
                signature.intent(id, Action::Release, warrant.row().clone(), Default::default());
            (warrant.clone(), Entry { reason: Some("test".into()), ..entry })
        };
        warrants.iter().map(order).collect()
    }

    /// Columns of the journal's entries, joined by `|`, oldest first.
    pub fn journal(&self, columns: &[&str]) -> Vec<String> {
        super::journal_of(&self.folder.path().join("data"), columns)
    }
}

/// Each lock as `REFNO verdict`, oldest first.
pub fn verdicts(board: &Board) -> Vec<String> {
    board.cases.iter().map(|case| format!("{} {}", case.row.key, case.verdict())).collect()
}

/// A warrant for an orphan.
pub fn warrant(case: &Case) -> Warrant {
    Warrant::issue(case, None).unwrap()
}

/// One document's history.
pub async fn history_of(desk: &Desk, refno: &str) -> History {
    desk.history(&Search { refnos: vec![refno.into()], ..Search::default() }).await
}
