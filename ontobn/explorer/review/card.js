// One suggestion, and the keys that decide it. All that comes from a paper is interpolated, and so stays text.
const KEYS = {
  a: ["accept"],
  r: ["reject"],
  v: ["reverse"],
  l: ["lag"],
  u: ["undo"],
  c: ["clear"],
  s: ["step", 1],
  arrowright: ["step", 1],
  b: ["step", -1],
  arrowleft: ["step", -1],
  "+": ["sign", "+"],
  "=": ["sign", "+"],
  "-": ["sign", "-"],
  0: ["sign", null],
  ...Object.fromEntries([1, 2, 3, 4].map((level) => [level, ["level", level]])),
};

export default {
  template: `
    <div class="r-desk">
      <section v-if="shown" class="c-box r-card" aria-label="Suggestion">
        <div class="r-line">
          <span class="x-heading">{{ shown.title }}</span>
          <span v-if="shown.answer" class="r-chip" :class="'r-' + shown.answer">{{ shown.answer }}</span>
          <span class="x-hint r-tally" role="status">{{ shown.tally }}</span>
        </div>
        <q-linear-progress :value="shown.done" instant-feedback size="4px" aria-label="Decided" />
        <div class="r-line r-buttons">
          <button class="r-accept" aria-keyshortcuts="A" @click="act('accept')">Accept <kbd>A</kbd></button>
          <button class="r-reject" aria-keyshortcuts="R" @click="act('reject')">Reject <kbd>R</kbd></button>
          <button :aria-pressed="shown.isReversed" aria-keyshortcuts="V" @click="act('reverse')">Reverse <kbd>V</kbd></button>
          <button aria-keyshortcuts="S ArrowRight" @click="act('step', 1)">Skip <kbd>S</kbd></button>
          <button aria-keyshortcuts="B ArrowLeft" @click="act('step', -1)">Back <kbd>B</kbd></button>
          <button :disabled="!shown.canUndo" aria-keyshortcuts="U" @click="act('undo')">Undo <kbd>U</kbd></button>
          <button :disabled="!shown.answer" aria-keyshortcuts="C" @click="act('clear')">Clear <kbd>C</kbd></button>
        </div>
        <div class="r-line r-buttons">
          <div class="r-line" role="group" aria-label="Level">
            <span class="x-hint">Level ({{ shown.strongest }} is the strongest)</span>
            <button v-for="level in 4" :aria-pressed="level === shown.level" :aria-label="'Level ' + level"
              :aria-keyshortcuts="level" @click="act('level', level)"><kbd>{{ level }}</kbd></button>
          </div>
          <div class="r-line" role="group" aria-label="Sign">
            <span class="x-hint">Sign</span>
            <button v-for="[sign, name, key] in signs" :aria-pressed="sign === shown.sign" :aria-keyshortcuts="key"
              @click="act('sign', sign)">{{ name }} <kbd>{{ key }}</kbd></button>
          </div>
          <button :aria-pressed="shown.lag === 1" aria-keyshortcuts="L" title="The effect comes one time step later"
            @click="act('lag')">Lag 1 <kbd>L</kbd></button>
        </div>
        <div class="r-link" aria-live="polite">
          <mark class="r-cause">{{ shown.cause }}</mark>
          <small v-if="shown.namesakes[0]">{{ shown.namesakes[0] }}</small>
          <span>{{ { '+': 'raises', '-': 'lowers' }[shown.sign] || 'affects' }}{{ shown.lag ? ', one step later' : '' }} →</span>
          <mark class="r-effect">{{ shown.effect }}</mark>
          <small v-if="shown.namesakes[1]">{{ shown.namesakes[1] }}</small>
        </div>
        <blockquote v-if="shown.pieces.length" class="r-sentence"><component v-for="[text, role] in shown.pieces"
          :is="role ? 'mark' : 'span'" :class="role && 'r-' + role" :title="role || null">{{ text }}</component></blockquote>
        <div class="x-hint">{{ shown.source }}</div>
        <div v-for="remark in shown.remarks" class="x-hint">{{ remark }}</div>
        <div class="r-line">
          <span v-if="shown.score" class="r-chip">score {{ shown.score }}</span>
          <span class="r-chip" :class="'r-' + shown.standing">{{ shown.standing }}</span>
          <span class="r-statement">{{ shown.statement }}</span>
        </div>
        <div v-if="shown.inHub" class="x-hint">{{ shown.inHub }}</div>
        <div v-if="shown.inPair > 1" class="r-line r-buttons" role="group" aria-label="This cause and effect">
          <span class="x-hint">With the other undecided rows of this cause and effect</span>
          <button @click="act('pair', true)">Accept all {{ shown.inPair }}</button>
          <button @click="act('pair', false)">Reject all {{ shown.inPair }}</button>
        </div>
      </section>
      <nav v-if="shown" class="c-box r-nearby" aria-label="Queue">
        <button v-for="row in shown.nearby" :key="row.place" :aria-current="row.place === shown.place"
          @click="act('go', row.place)">
          <span>{{ row.link }} <small>{{ row.citation }}</small></span>
          <span v-if="row.answer" class="r-chip" :class="'r-' + row.answer">{{ row.answer }}</span>
        </button>
      </nav>
    </div>`,
  props: { shown: Object },
  data: () => ({ signs: [["+", "Raises", "+"], ["-", "Lowers", "-"], [null, "None", "0"]] }),
  mounted() {
    addEventListener("keydown", this.key);
  },
  unmounted() {
    removeEventListener("keydown", this.key);
  },
  methods: {
    act(name, value = null) {
      this.$emit("act", name, value);
    },
    key(event) {
      const action = KEYS[event.key?.toLowerCase()];
      const isOurs = this.shown && this.$el.offsetParent && !document.querySelector(".q-dialog, .q-menu");
      const isTyped = event.target.closest?.("input, textarea, select, [contenteditable]");
      if (!action || !isOurs || isTyped || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      // A key that is held down must not decide suggestions that nobody has read.
      if (!event.repeat || action[0] === "step") this.act(...action);
    },
  },
};
