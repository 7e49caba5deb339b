"""Celery and its beat schedule. Every task finds its work in rows, so none needs to run exactly once."""

from celery import Celery
from django.conf import settings

TICK_QUEUE = "celery"
# Model calls and downloads have their own workers, so that they cannot hold up a tick.
SLOW_QUEUE = "model"

SECONDS_BETWEEN = {
    "companion.attachments.tasks.drop_unsent": 3600,
    # A laptop saves its battery. A server's ticks have many users to get through, and so start sooner.
    "companion.care.tasks.tick": 1 if settings.REDIS_URL else 5,
    "companion.care.tasks.step_emotions": 15,
    "companion.favorability.tasks.drift": 60,
    "companion.care.tasks.tidy": 3600,
    "companion.pets.tasks.fetch_live2d": 60,
    "companion.brain.tasks.distil_profile": 30,
    "companion.brain.tasks.sum_up_a_day": 120,
    "companion.brain.tasks.download_model": 60,
    "companion.calendars.tasks.refresh_due": 60,
    "companion.discussions.tasks.scan": 4,
    **({} if settings.REDIS_URL else {"companion.lifecycle.tasks.announce_access_changes": 15}),
    "companion.lifecycle.tasks.finish_long_work": 15,
    "companion.runtime.tasks.catch_up_with_the_clock": 60,
    "companion.memory.tasks.embed_pending": 5 if settings.COMPANION_EMBED else 30,
}
SLOW_TASKS = (
    "companion.brain.tasks.*",
    "companion.calendars.tasks.*",
    "companion.care.tasks.write_nudge",
    "companion.discussions.tasks.speak",
    "companion.lifecycle.tasks.finish_long_work",
    "companion.memory.tasks.*",
    "companion.pets.tasks.*",
)


def make_app() -> Celery:
    celery = Celery("companion", set_as_current=False)
    celery.conf.update(
        broker_url=settings.REDIS_URL or "memory://localhost/",
        # The memory broker is polled. By default a task would wait up to a second, but polls cost battery.
        broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.5},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_ignore_result=True,
        task_routes={pattern: {"queue": SLOW_QUEUE} for pattern in SLOW_TASKS},
        beat_scheduler="companion.config.beat:SteadyScheduler",
        beat_schedule={
            name: {"task": name, "schedule": seconds, "options": {"expires": seconds}}
            for name, seconds in SECONDS_BETWEEN.items()
        },
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
    )
    celery.autodiscover_tasks()
    return celery


app = make_app()
app.set_default()
