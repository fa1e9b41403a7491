// Every text of the board. `{name}` stands for a value.

const basicTexts = {
  white: 'White',
  black: 'Black',
  king: 'king',
  queen: 'queen',
  rook: 'rook',
  bishop: 'bishop',
  knight: 'knight',
  pawn: 'pawn',
  /** King, queen, rook, bishop and knight in moves, both shown and typed. */
  pieceLetters: 'KQRBN',

  board: 'Chess board. White: {white}. Black: {black}. {side} to move.',
  emptyBoard: 'Empty chess board',
  toMove: '{side} to move',
  played: '{side} played {move}.',
  loading: 'Loading…',
  noPosition: 'No position to show',

  mates: '{side} mates in {moves}',
  wins: '{side} wins',
  draw: 'Draw',
  cursedWin: 'Winning, but drawn by the 50-move rule',
  blessedLoss: 'Losing, but saved by the 50-move rule',
  roundedWin: '{side} wins, unless the 50-move rule intervenes',
  unknown: 'Not in the tables',
  dtzDetail: 'DTZ {plies}: half-moves to a capture, pawn move or mate',
  dtcDetail: 'DTC {plies}: half-moves to a capture, promotion or mate',
  dtmDetail: 'Without the rule, {side} mates in {moves}',
  mateIgnoresRule: '{side} to move. The count ignores the 50-move rule',
  checkmate: 'Checkmate. {side} wins',
  stalemate: 'Draw by stalemate',
  insufficientMaterial: 'Draw: too little material to mate',
  repetition: 'Draw by repetition',
  fiftyMoves: 'Draw by the 50-move rule',

  line: 'Moves played',
  winningMoves: 'Winning',
  cursedMoves: 'Drawn by the 50-move rule',
  drawingMoves: 'Drawing',
  blessedMoves: 'Saved by the 50-move rule',
  losingMoves: 'Losing',
  roundedMoves: 'Winning, or just too slow',
  roundedLosingMoves: 'Losing, or just saved',
  unknownMoves: 'Not known',
  bestMove: 'best move',
  goodMove: 'keeps the result',
  badMove: 'gives some of the result away',
  moveMates: 'Mate in {moves}',
  moveMated: 'Mated in {moves}',
  moveDtz: 'DTZ {plies}',
  moveDtc: 'DTC {plies}',
  moveZeroes: 'Resets the clock',
  moveConverts: 'Converts',
  moveCheckmate: 'Checkmate',
  moveStalemate: 'Stalemate',
  moveBare: 'No mate left',

  start: 'Go to the start',
  back: 'Back',
  forward: 'Forward',
  playBest: 'Play the best move',
  playLine: 'Play the best line',
  stopLine: 'Stop playing the line',
  flip: 'Flip the board',
  typeMove: 'Type a move',
  illegalMove: '“{move}” does not name one legal move.',
  notNow: 'You cannot move just now.',
  promoteTo: 'Promote to',

  goalWin: '{side} to play and win',
  goalDraw: '{side} to play and draw',
  goalHidden: '{side} to play. Find the best result',
  yourMove: 'Your move.',
  opponentMove: '{side} is thinking…',
  mistakeWin: '{move} gives the win away.',
  mistakeFifty: '{move} is too slow: the 50-move rule now saves {side}.',
  mistakeLoses: '{move} loses.',
  refutation: 'The refutation: {line}',
  hint: 'Hint',
  showMove: 'Show move',
  hintPiece: 'Move the {piece} on {square}.',
  hintMove: 'Play {move}.',
  takeBack: 'Take back',
  playOn: 'Play on',
  restart: 'Start again',
  score: 'Moves: {moves}. Mistakes: {mistakes}. Hints: {hints}.',
  won: 'Well done: you won',
  held: 'Well done: you held the draw',
  failed: 'Not this time',

  needsTables: 'This position needs tables that are not on this device yet.',
  needsDistances: 'Distances need further tables.',
  costBuild: 'Build them here ({time}, {size})',
  costFetch: 'Download them ({size})',
  costBoth: 'Download {size} and build the rest ({time})',
  seconds: 'about {count} s',
  minutes: 'about {count} min',
  megabytes: '{count} MB',
  /** It may also have `{table}`, which means nothing to a pupil. */
  progress: 'Getting ready: {phase}',
  progressBar: 'Getting tables',
  waiting: 'waiting',
  solving: 'solving',
  compressing: 'compressing',
  storing: 'storing',
  analysing: 'analysing',
  downloading: 'downloading, {done} of {total}',
  timeLeft: '{time} left',
  cancel: 'Cancel',
  retry: 'Try again',

  noFen: 'This board has no position: give it a fen attribute.',
  invalidAttribute: '{name}="{value}" is not understood. Use {expected}.',
  impossibleWin: 'The goal is to win, but {side} cannot force a win here.',
  impossibleDraw: 'The goal is to draw, but {side} is lost here.',
  lostPosition: 'There is nothing to practise: {side} is lost here.',
  finishedPosition: 'There is nothing to practise: the game is already over.',
  /** The library's own errors. A text named `error-` and the `code` goes ahead of this one. */
  error: '{message}',
};

const lessonTexts = {
  diagram: 'Chess diagram. White: {white}. Black: {black}.',
  arrow: 'Arrow from {from} to {to}.',
  markedSquare: '{square} is marked.',
  chapter: 'Chapter',
  nextChapter: 'Next chapter',
  lesson: 'The lesson’s moves',
  leftLesson: 'Your move works too. It is not in the lesson, so the tablebase plays on from here.',

  taskMove: 'Find the move',
  taskPromote: 'Promote safely',
  taskMaterial: 'Win material',
  taskMate: 'Give mate',
  taskMateIn: 'Mate in {moves}',
  taskHold: 'Moves to go: {moves}',
  taskReachEnding: 'Reach the ending {ending}',
  taskReach: 'Reach this position. White: {white}. Black: {black}',
  taskDone: 'Task complete',
  taskFailed: 'No moves left',
  wellDone: 'Well done',
  mistakeSlow: '{move} still wins, but does not mate in time.',

  noChapter: 'There is no chapter {chapter}: the lesson has {count}.',
  authorMistake: 'The lesson’s move {move} gives the result away. If that is meant, mark it with “?”.',
  impossibleTask: 'The task “{task}” cannot be met: {reason}.',
  noPawn: '{side} has no pawn',
  nothingToWin: 'there is nothing to capture',
  mateTooLong: 'the quickest mate is in {moves}',
  unreachable: 'no moves lead there',
  alreadyReached: 'the exercise starts there',
  targetGivesAway: 'going there gives the result away',
};

const solverTexts = {
  matesWithin: '{side} mates in at most {moves}',
  atLeastDraw: '{side} has at least a draw',
  atLeastDrawMoves: 'At least a draw',
  atMostDrawMoves: 'At most a draw',
  assumed: '{result}, under the assumptions',
  proving: 'Solving…',
  stopSolving: 'Stop',
  stoppedTime: 'Not all is proved yet.',
  stoppedMemory: 'The rest needs more memory than the solver may take.',
  stoppedComplex: 'This position is too complex to solve.',
  solveLonger: 'Solve for longer ({time})',
  undecided: '{move} is not proved yet, one way or the other.',
};

const noticeTexts = {
  roundedDtz: 'Syzygy files may round it down by one',
  waitingForMirror: 'waiting for the mirror',
};

const whyTexts = {
  zugzwang: '{side} is in zugzwang: any move does harm, and passing would not.',
  keySquares: 'Key squares for {side} (×): {squares}.',
  corresponding:
    'Corresponding squares, White’s and then Black’s. With the kings on one number, whoever has to move gives way. {pairs}.',
  winningZone: '{side} wins with the king on a square marked +: {squares}.',
  drawingZone: '{side} draws with the king on a square marked =: {squares}.',
  nothingToMark: 'There are no such squares in this position.',
  someUnproved: 'Only what is proved is marked.',
  whyStalemate: 'It stalemates.',
  whyMate: 'It allows {reply}.',
  whyPiece: 'It loses a piece to {reply}.',
  whyPawn: 'It loses a pawn to {reply}.',
  whyTactic: 'It allows {reply}, which wins a piece.',
  whyPromotion: 'It allows a promotion, by {reply}.',
  whyOpposition: 'It gives up the opposition: after {reply} you are in zugzwang.',
  whyKeySquare: 'It lets the king reach a key square, by {reply}.',
  whyZugzwang: 'After {reply} you are in zugzwang.',
  whyExchange: 'It allows the exchange {reply}.',
  whyRepetition: 'It allows a threefold repetition.',
};

export const english = { ...basicTexts, ...lessonTexts, ...solverTexts, ...noticeTexts, ...whyTexts };

export type TextName = keyof typeof english;
export type TextValues = Record<string, string | number>;

/** A text may be a function of its values, for a language that needs plurals or cases. */
type Text = string | ((values: TextValues) => string);

/** A translation. It must have the basic texts, and any of the others that it leaves out are shown in English. */
export type Texts = Record<keyof typeof basicTexts | `error-${string}`, Text> & Partial<Record<TextName, Text>>;

/** The translations that come with the board have every text. */
export type Translation = Texts & Record<TextName, Text>;
