// A message in the page's language, with each name in braces filled in. The result is plain text.
// The build writes `edition`: see tools/website/sphinxext/script_messages.py. Pass each message as
// a literal, or it will not be found for translation.
"use strict";
function gettext(message, fields = {}) {
  return (edition.messages[message] ?? message).replace(/\{(\w+)\}/g, (_, name) => fields[name]);
}
