//! Passes the answers of servers and of the platform to the open page, and opens the page that follows.

use protocol::{ErrorCode, Failure};

use super::game_setup_forms::{Form, FormKind};
use super::page::Page;
use super::{PersonalLink, TitleOutcome, TitleScreen, absent_heroes, menus};
use crate::event::{Event, PlatformEvent};
use crate::profile::SavedRun;

impl TitleScreen {
    pub(crate) fn handle_event(&mut self, event: Event) -> Option<TitleOutcome> {
        if let Event::Platform(event) = event {
            return self.handle_platform_event(event);
        }
        match self.pages.last_mut()? {
            Page::AbsentHeroes(absent) => {
                let (names, target) = (absent.handle_event(event)?, absent.target.clone());
                self.go_back();
                if !names.is_empty() {
                    self.open_menu(absent_heroes::menu(&target, &names));
                }
            }
            Page::ServerBrowser(list) => match list.handle_event(event) {
                Ok(recording) => return Some(TitleOutcome::Watch(Box::new(recording?))),
                Err(failure) => self.handle_lobby_failure(failure),
            },
            Page::Record(record) => return record.handle_event(event),
            Page::EndedRun(ended) => {
                let result = ended.handle_event(event)?;
                return self.handle_ended_run(result);
            }
            Page::SignIn(sign_in) => match (sign_in.handle_event(event)?, sign_in.link.clone()) {
                (Ok(signed_in), _) => return Some(TitleOutcome::SignedIn(Box::new(signed_in))),
                (Err(failure), link) => self.handle_sign_in_failure(failure, link),
            },
            _ => {}
        }
        None
    }

    fn handle_platform_event(&mut self, event: PlatformEvent) -> Option<TitleOutcome> {
        match (event, self.pages.last_mut()?) {
            (PlatformEvent::NearbyGames(games), Page::Form(form)) => form.set_nearby_games(games),
            (PlatformEvent::RunImported(Ok(imported)), _) => {
                let run = SavedRun::hosted_here(&imported.card, &imported.name);
                return Some(TitleOutcome::Imported { run, outcome: imported.outcome });
            }
            (PlatformEvent::RunImported(Err(why)), Page::Form(form)) => {
                form.show_failure(Failure::new(ErrorCode::BadSave, why))
            }
            (PlatformEvent::RunExported { run, result: Ok(path) }, _) => {
                return Some(TitleOutcome::Exported { run, path });
            }
            (PlatformEvent::RunExported { result: Err(why), .. }, _) => {
                self.open_menu(menus::failure_notice(&Failure::new(ErrorCode::BadSave, why)))
            }
            _ => {}
        }
        None
    }

    fn handle_ended_run(&mut self, result: Result<(), Failure>) -> Option<TitleOutcome> {
        let Some(Page::EndedRun(ended)) = self.pages.last() else { return None };
        let (target, run) = (ended.target.clone(), ended.run.clone());
        match (result, ended.rejection.clone()) {
            (Ok(()), Some(_)) => return Some(TitleOutcome::RunHasEnded { run, name: target.hello.name }),
            (Ok(()), None) => return self.open_fetched_replay(),
            (Err(failure), rejection) => {
                self.go_back();
                match rejection {
                    Some(rejection) => self.explain_rejection(target, &rejection),
                    None => self.open_menu(menus::failure_notice(&failure)),
                }
            }
        }
        None
    }

    fn handle_sign_in_failure(&mut self, failure: Failure, link: PersonalLink) {
        self.go_back();
        self.open(match failure.code {
            ErrorCode::BadPassword => Page::Form(
                Form::new(FormKind::SignInPassword(link), &self.context).with_error(&failure.message),
            ),
            _ => Page::Menu(menus::failure_notice(&failure)),
        });
    }

    fn handle_lobby_failure(&mut self, failure: Failure) {
        self.go_back();
        if let Some(Page::Form(form)) = self.pages.last_mut() {
            form.show_failure(failure)
        } else if failure.code == ErrorCode::BadPassword {
            self.open_form(FormKind::LobbyPassword(self.context.login()))
        } else {
            self.open_menu(menus::failure_notice(&failure))
        }
    }
}
