//! Pruning, checkpoints and stored content, on both SQLite and PostgreSQL.

use super::*;

const FIGHT: &str =
    "map = '#1T.#'\nhero_hp = 500\n[legend]\nT = { monster = 'troll', awake = true, hp = 500 }";

enum Backend {
    Sqlite(TempDir),
    Postgres(Postgres),
}

impl Backend {
    fn each() -> impl Iterator<Item = Self> {
        let postgres = std::iter::once_with(Postgres::start).flatten().map(Self::Postgres);
        [Self::Sqlite(tempdir().unwrap())].into_iter().chain(postgres)
    }

    fn serve(&self, scenario: &str, flags: &[&str]) -> Server {
        let place = match self {
            Self::Sqlite(folder) => ["--data", folder.path().to_str().unwrap()],
            Self::Postgres(postgres) => ["--database", &postgres.url],
        };
        Server::start(Some(scenario), &[&place, flags].concat())
    }

    /// Runs an SQL statement. Returns the number in the result's first row, or 0 if there is no row.
    fn sql(&self, statement: &str) -> i64 {
        match self {
            Self::Sqlite(folder) => {
                let db = Connection::open(folder.path().join(STORE)).unwrap();
                let first = db.query_row(statement, [], |row| row.get(0));
                rusqlite::OptionalExtension::optional(first).unwrap().unwrap_or(0)
            }
            Self::Postgres(postgres) => {
                let rows = run_ok(Command::new("psql").args([&postgres.url, "-qAtc", statement]));
                rows.lines().next().map_or(0, |row| row.parse().unwrap())
            }
        }
    }

    /// Kills the server. On PostgreSQL, also deletes its lease, so that no test waits for it to expire.
    fn kill(&self, mut server: Server) {
        server.kill();
        if let Self::Postgres(_) = self {
            self.sql(&format!("DELETE FROM nodes WHERE url LIKE '%{}%'", server.address));
        }
    }
}

/// A content pack in which trolls deal `damage`.
fn pack(damage: u32) -> TempDir {
    let folder = tempdir().unwrap();
    let look = "{ name = 'troll', glyph = 'T', color = '#40b890' }";
    let troll =
        format!("[monster.troll]\nlook = {look}\nhp = 20\ndamage = [{damage}, {damage}]\naccuracy = 100");
    fs::write(folder.path().join("troll.toml"), troll).unwrap();
    folder
}

fn fight(server: &Server, blows: u32) -> Player {
    let mut ada = server.join("Ada", "crypt");
    (0..blows).for_each(|_| ada.act(Action::step(Dir::E)));
    ada
}

#[test]
fn a_running_server_prunes_old_runs_and_spares_those_that_it_has_open() {
    for backend in Backend::each() {
        let mut earlier = backend.serve(&open_field(), &[]);
        ["old", "recent"].into_iter().for_each(|game| _ = walk(&earlier, game, 1));
        earlier.stop_with(Signal::TERM);
        let server = backend.serve(&open_field(), &["--prune-after-days", "1"]);
        let mut ada = walk(&server, "open", 1);
        backend.sql("UPDATE runs SET played_at = played_at - 90000 WHERE name <> 'recent'");
        poll_until("the old run is pruned", || server.log().contains("pruned=1"));
        assert_eq!(open_games(&server.address), ["open", "recent"]);
        ada.act(Action::Wait);
    }
}

#[test]
fn startup_checkpoints_crashed_runs_without_marking_them_played() {
    for backend in Backend::each() {
        let mut server = backend.serve(&open_field(), &[]);
        let _playing = [walk(&server, "first", 3), walk(&server, "second", 2)];
        let _bo = server.join("Bo", "second");
        server.kill();
        backend.sql("UPDATE runs SET played_at = 1000");
        backend.sql("DELETE FROM players");

        let server = backend.serve(&open_field(), &[]);
        poll_until("both are checkpointed", || server.log().matches("folded a journal").count() == 2);
        assert_eq!(open_games(&server.address), ["second", "first"]);
        let counts = ["max(played_at) FROM runs", "count(*) FROM players", "count(*) FROM replays"];
        assert_eq!(counts.map(|count| backend.sql(&format!("SELECT {count}"))), [1000, 3, 4]);
        // Deletes the journals, to prove that the checkpoints put all of each game into its snapshot.
        backend.sql(if let Backend::Sqlite(_) = backend {
            "DELETE FROM recent"
        } else {
            "DELETE FROM journal"
        });
        assert_eq!([steps_in(&server, "first"), steps_in(&server, "second")], [3, 2]);
    }
}

#[test]
fn startup_checkpoints_a_journal_under_the_content_that_wrote_it() {
    for backend in Backend::each() {
        let serve = |pack: &TempDir| backend.serve(FIGHT, &["--content", pack.path().to_str().unwrap()]);
        // Plays with one content pack until a clean stop, then with another until a crash leaves a journal.
        let mut server = serve(&pack(5));
        fight(&server, 2);
        server.stop_with(Signal::TERM);
        let server = serve(&pack(10));
        let ada = fight(&server, 6);
        backend.kill(server);

        let server = serve(&pack(30));
        poll_until("the journal is checkpointed", || server.log().contains("folded a journal"));
        poll_until("the old content is deleted", || backend.sql("SELECT count(*) FROM contents") == 0);
        let back = fight(&server, 0);
        assert_eq!((back.seq, back.hero().hp), (8, ada.hero().hp));
    }
}

#[test]
fn a_game_that_is_taken_over_after_a_crash_goes_on_under_the_new_content() {
    for backend in Backend::each() {
        let (mild, harsh) = (pack(10), pack(30));
        let serve = |pack: &TempDir| backend.serve(FIGHT, &["--content", pack.path().to_str().unwrap()]);
        let (first, second) = (serve(&mild), serve(&harsh));
        let ada = fight(&first, 6);
        let mild_loss = 500 - ada.hero().hp;
        backend.kill(first);

        assert_eq!(fight(&second, 0).hero().hp, ada.hero().hp);
        let later = fight(&second, 6);
        assert!(ada.hero().hp - later.hero().hp > mild_loss);
        backend.kill(second);
        assert_eq!(fight(&serve(&mild), 0).hero().hp, later.hero().hp);
    }
}
