"""Tables that belong to the site as a whole, one concept a file."""

from eventsite.models.change import Change, ChangeLog, Touch
from eventsite.models.job import Job, JobChunk
from eventsite.models.notice import Alert, Mention, Notice, Subscription
from eventsite.models.submission import Submission
from eventsite.models.token import Token, digest
from eventsite.models.trial import ThresholdTrial
from eventsite.models.unblinding import Unblinding
from eventsite.models.visit import Visit
