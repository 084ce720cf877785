
// The Tuning panel edits the game's tuning values.

function unquoted(value) { return value.replace(/^"|"$/g, ''); }

// retune sends what was typed as a file would have it: as it is, or in quotes if it is no number or bool.
async function retune(name, input) {
  const text = input.value.trim();
  const value = /^(-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?|true|false)$/i.test(text) ? text : JSON.stringify(text);
  try {
    await ask('tuning', {}, `{${JSON.stringify(name)}: ${value}}`);
    fill($('verdict'), el('p', {className: 'good'}, `${name} becomes ${text} in about half a second, on every machine.`));
  } catch (error) {
    fill($('verdict'), el('p', {className: 'bad'}, error.message.replace(/^line 1: /, '')));
  }
  input.blur();
}

function tuningRow({name, default: standard}) {
  const input = el('input', {name, size: 10, ariaLabel: name, onchange: () => retune(name, input)});
  return [name, input, span('quiet', unquoted(standard))];
}

async function tuningPanel() {
  const {values, file} = await ask('tuning', {tick: view.tick});
  const [verdict, form, saved] = layOut('verdict', 'values', 'file');
  if (values.length === 0) {
    fill(verdict, hint('This game has no tuning values. It declares them with foretick.UseTuning.'));
    return;
  }
  if (form.dataset.world !== String(view.world.id)) {
    form.dataset.world = view.world.id;
    fill(verdict, hint('On a live host, type a value and press Enter. While paused, these are the values of that tick.'));
    form.replaceChildren(table(['Name', 'Value', 'Default'], values.map(tuningRow)));
    saved.replaceChildren(el('h2', {}, 'As a file for -tuning'), el('textarea', {readOnly: true}));
  }
  form.querySelectorAll('input').forEach((input, i) => {
    if (document.activeElement !== input) input.value = unquoted(values[i].value);
    input.readOnly = view.tick !== null;
    input.className = values[i].value === values[i].default ? '' : 'changed';
  });
  if (saved.lastChild.value !== file) saved.lastChild.value = file;
}
