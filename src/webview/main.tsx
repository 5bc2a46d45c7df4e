import { render } from 'preact';
import { App } from './app';
import './styles/base.css';
import './styles/overview.css';
import './styles/merge.css';

render(<App />, document.body.appendChild(document.createElement('main')));
